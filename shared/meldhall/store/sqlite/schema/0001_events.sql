CREATE TABLE events (
    stream  TEXT    NOT NULL,
    seq     INTEGER NOT NULL,
    entry   TEXT    NOT NULL,
    secret  TEXT,
    command TEXT,
    PRIMARY KEY (stream, seq)
);

CREATE TRIGGER events_refuse_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are never changed or removed'); END;

CREATE TRIGGER events_refuse_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are never changed or removed'); END;

CREATE TABLE settings (shards INTEGER NOT NULL CHECK (shards > 0));
INSERT INTO settings VALUES (1);
