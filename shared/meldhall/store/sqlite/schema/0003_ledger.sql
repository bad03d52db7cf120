CREATE TABLE leaves (
    place  INTEGER PRIMARY KEY,  -- the leaf's index, from 0
    leaf   TEXT NOT NULL,
    hashes BLOB NOT NULL,  -- of the complete spans of the tree that end with this leaf
    stream TEXT UNIQUE  -- whose end it records, if any
);

CREATE TABLE eras (
    number    INTEGER PRIMARY KEY,
    origin    TEXT NOT NULL,
    key       TEXT NOT NULL,
    inherited INTEGER NOT NULL,
    began_at  INTEGER NOT NULL,
    cause     TEXT NOT NULL
);

CREATE TRIGGER leaves_refuse_update BEFORE UPDATE ON leaves
BEGIN SELECT RAISE(ABORT, 'the ledger is never changed or cut'); END;

CREATE TRIGGER leaves_refuse_delete BEFORE DELETE ON leaves
BEGIN SELECT RAISE(ABORT, 'the ledger is never changed or cut'); END;

CREATE TRIGGER eras_refuse_update BEFORE UPDATE ON eras
BEGIN SELECT RAISE(ABORT, 'the ledger is never changed or cut'); END;

CREATE TRIGGER eras_refuse_delete BEFORE DELETE ON eras
BEGIN SELECT RAISE(ABORT, 'the ledger is never changed or cut'); END;

CREATE TABLE cosignatures (
    origin  TEXT NOT NULL,
    size    INTEGER NOT NULL,
    witness TEXT NOT NULL,  -- its vkey
    line    TEXT NOT NULL,
    PRIMARY KEY (origin, size, witness)
);

-- The streams that have ended already wait for their leaves too.
CREATE TABLE IF NOT EXISTS unentered (
    stream   TEXT PRIMARY KEY,
    ended_at INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO unentered
SELECT stream, coalesce((
    SELECT CASE WHEN json_valid(entry) THEN CAST(json_extract(entry, '$.at') AS INTEGER) END
    FROM events WHERE stream = listings.stream ORDER BY seq DESC LIMIT 1
), opened_at)
FROM listings WHERE ended;
