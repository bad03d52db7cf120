CREATE TABLE IF NOT EXISTS unentered (
    stream   text COLLATE "C" PRIMARY KEY,
    ended_at bigint NOT NULL
);
CREATE INDEX IF NOT EXISTS unentered_by_age ON unentered (ended_at, stream);
