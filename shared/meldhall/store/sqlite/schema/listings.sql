CREATE TABLE IF NOT EXISTS listings (
    stream    TEXT    PRIMARY KEY,
    kind      TEXT    NOT NULL,
    rules     TEXT    NOT NULL,
    ended     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    summary   TEXT    NOT NULL,
    played_by TEXT
);
CREATE INDEX IF NOT EXISTS listings_by_age ON listings (kind, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_ended ON listings (kind, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_rules ON listings (kind, rules, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_both ON listings (kind, rules, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_play ON listings (kind, played_by, ended, opened_at, stream);
