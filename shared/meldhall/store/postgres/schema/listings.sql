CREATE TABLE IF NOT EXISTS listings (
    stream    text COLLATE "C" PRIMARY KEY,
    kind      text COLLATE "C" NOT NULL,
    rules     text COLLATE "C" NOT NULL,
    ended     boolean NOT NULL,
    opened_at bigint NOT NULL,
    summary   text NOT NULL,
    played_by text COLLATE "C"
) WITH (fillfactor = 90);
CREATE INDEX IF NOT EXISTS listings_by_age ON listings (kind, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_ended ON listings (kind, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_rules ON listings (kind, rules, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_both ON listings (kind, rules, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_play ON listings (kind, played_by, ended, opened_at, stream);
