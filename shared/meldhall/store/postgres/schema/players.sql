CREATE TABLE IF NOT EXISTS players (
    stream    text COLLATE "C" NOT NULL,
    player    text COLLATE "C" NOT NULL,
    kind      text COLLATE "C" NOT NULL,
    rules     text COLLATE "C" NOT NULL,
    ended     boolean NOT NULL,
    opened_at bigint NOT NULL,
    PRIMARY KEY (stream, player)
);
CREATE INDEX IF NOT EXISTS players_by_age ON players (player, kind, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_ended ON players (player, kind, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_rules ON players (player, kind, rules, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_both ON players (player, kind, rules, ended, opened_at, stream);
