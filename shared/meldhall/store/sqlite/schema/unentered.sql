CREATE TABLE IF NOT EXISTS unentered (
    stream   TEXT PRIMARY KEY,
    ended_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS unentered_by_age ON unentered (ended_at, stream);
