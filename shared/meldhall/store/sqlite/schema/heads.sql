CREATE TABLE IF NOT EXISTS heads (
    stream  TEXT    PRIMARY KEY,
    seq     INTEGER NOT NULL,
    hash    TEXT    NOT NULL,
    owed_by TEXT,
    due     INTEGER
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS heads_by_debt ON heads (owed_by, due, stream) WHERE due IS NOT NULL;
