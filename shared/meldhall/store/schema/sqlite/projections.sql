-- Each of these tables may be dropped: `meldhall rebuild` makes it again and fills it from the events.

CREATE TABLE IF NOT EXISTS heads (
    stream  TEXT    PRIMARY KEY,
    seq     INTEGER NOT NULL,
    hash    TEXT    NOT NULL,
    owed_by TEXT,
    due     INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS heads_by_due ON heads (due, stream) WHERE due IS NOT NULL;

CREATE TABLE IF NOT EXISTS listings (
    stream    TEXT    PRIMARY KEY,
    kind      TEXT    NOT NULL,
    rules     TEXT    NOT NULL,
    ended     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    summary   TEXT    NOT NULL
);
CREATE INDEX IF NOT EXISTS listings_by_age ON listings (kind, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_ended ON listings (kind, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_rules ON listings (kind, rules, opened_at, stream);
CREATE INDEX IF NOT EXISTS listings_by_both ON listings (kind, rules, ended, opened_at, stream);

CREATE TABLE IF NOT EXISTS players (
    stream    TEXT    NOT NULL,
    player    TEXT    NOT NULL,
    kind      TEXT    NOT NULL,
    rules     TEXT    NOT NULL,
    ended     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    PRIMARY KEY (stream, player)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS players_by_age ON players (player, kind, opened_at, stream, rules);
CREATE INDEX IF NOT EXISTS players_by_ended ON players (player, kind, ended, opened_at, stream, rules);
