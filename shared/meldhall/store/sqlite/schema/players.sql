CREATE TABLE IF NOT EXISTS players (
    stream    TEXT    NOT NULL,
    player    TEXT    NOT NULL,
    kind      TEXT    NOT NULL,
    rules     TEXT    NOT NULL,
    ended     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    PRIMARY KEY (stream, player)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS players_by_age ON players (player, kind, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_ended ON players (player, kind, ended, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_rules ON players (player, kind, rules, opened_at, stream);
CREATE INDEX IF NOT EXISTS players_by_both ON players (player, kind, rules, ended, opened_at, stream);
