-- A finished stream's rows up to `seq`, compressed. Like them it is truth, and not derived.
CREATE TABLE packed_streams (
    stream TEXT    PRIMARY KEY,
    seq    INTEGER NOT NULL,
    data   BLOB    NOT NULL
);

CREATE TRIGGER packed_streams_need_leaf BEFORE INSERT ON packed_streams
WHEN NOT EXISTS (SELECT 1 FROM leaves WHERE stream = new.stream)
    OR EXISTS (SELECT 1 FROM leaves WHERE stream = 'erased/' || new.stream)
BEGIN SELECT RAISE(ABORT, 'only a stream that is in the ledger, and not erased, is packed'); END;

-- So no row outlasts the statement that packs it, and the rule below lets none go at any other time.
CREATE TRIGGER packed_streams_replace_rows AFTER INSERT ON packed_streams
BEGIN DELETE FROM events WHERE stream = new.stream AND seq <= new.seq; END;

CREATE TRIGGER packed_streams_refuse_update BEFORE UPDATE ON packed_streams
BEGIN SELECT RAISE(ABORT, 'events are never changed or removed'); END;

CREATE TRIGGER packed_streams_refuse_delete BEFORE DELETE ON packed_streams
WHEN NOT EXISTS (SELECT 1 FROM leaves WHERE stream = 'erased/' || old.stream)
BEGIN SELECT RAISE(ABORT, 'events are never changed or removed'); END;

-- A row goes if it has been packed, or if the ledger says that its stream is erased and a tombstone follows it.
DROP TRIGGER IF EXISTS events_refuse_delete;
CREATE TRIGGER events_refuse_delete BEFORE DELETE ON events
WHEN NOT EXISTS (SELECT 1 FROM packed_streams WHERE stream = old.stream AND seq >= old.seq) AND NOT (
    EXISTS (SELECT 1 FROM leaves WHERE stream = 'erased/' || old.stream)
    AND EXISTS (SELECT 1 FROM events WHERE stream = old.stream AND seq > old.seq)
)
BEGIN SELECT RAISE(ABORT, 'events are never changed or removed'); END;

-- An older program that still runs takes such a stream for absent.
CREATE TRIGGER events_refuse_reopening BEFORE INSERT ON events
WHEN new.seq = 1 AND (
    EXISTS (SELECT 1 FROM packed_streams WHERE stream = new.stream)
    OR EXISTS (SELECT 1 FROM leaves WHERE stream = 'erased/' || new.stream)
)
BEGIN SELECT RAISE(ABORT, 'a stream that is packed or erased is never opened again'); END;
