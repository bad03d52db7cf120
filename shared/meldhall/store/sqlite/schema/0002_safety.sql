-- What the server's time differs by from the database's wall clock, and since when. Both are in milliseconds.
ALTER TABLE settings ADD COLUMN clock_offset INTEGER NOT NULL DEFAULT 0;
ALTER TABLE settings ADD COLUMN clock_since INTEGER NOT NULL DEFAULT 0;

-- A fingerprint of the keys that belong to this store, from the first time that it is served.
ALTER TABLE settings ADD COLUMN key_fingerprint TEXT;

DROP INDEX IF EXISTS heads_by_due;

-- The lobby as schema 1 had it, which a new store lacks. Its new column is filled from the summaries, with no replay.
CREATE TABLE IF NOT EXISTS listings (
    stream    TEXT PRIMARY KEY,
    kind      TEXT NOT NULL,
    rules     TEXT NOT NULL,
    ended     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    summary   TEXT NOT NULL
);
ALTER TABLE listings ADD COLUMN played_by TEXT;
UPDATE listings SET played_by = CASE WHEN summary LIKE '%"bot":null%' THEN 'people' ELSE 'bots' END
WHERE kind = 'table' AND summary NOT LIKE '%"status":"seating"%' AND NOT (ended AND summary LIKE '%"hands":0,%')
    AND NOT EXISTS (  -- an annulment is among a table's last three entries
        SELECT 1 FROM events WHERE stream = listings.stream AND entry LIKE '%"type":"annulled"%'
            AND seq > (SELECT max(seq) FROM events WHERE stream = listings.stream) - 3
    );
