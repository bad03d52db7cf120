CREATE TABLE IF NOT EXISTS derived (
    projection text COLLATE "C" NOT NULL,
    build      bigint NOT NULL,
    key        text COLLATE "C" NOT NULL,
    value      text NOT NULL,
    PRIMARY KEY (projection, build, key)
-- A leaderboard's rows come and go with each match, and its reads pass over the dead ones. So their number is bounded.
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 50000);
