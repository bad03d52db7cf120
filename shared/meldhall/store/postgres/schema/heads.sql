CREATE TABLE IF NOT EXISTS heads (
    stream  text COLLATE "C" PRIMARY KEY,
    seq     bigint NOT NULL,
    hash    text NOT NULL,
    owed_by text,
    due     bigint
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.01);  -- every move rewrites a row: leave room on its page
CREATE INDEX IF NOT EXISTS heads_by_debt ON heads (owed_by, due, stream) WHERE due IS NOT NULL;
