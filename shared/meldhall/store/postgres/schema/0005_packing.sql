-- A finished stream's rows up to `seq`, compressed. Like them it is truth, and not derived.
CREATE TABLE packed_streams (
    stream text COLLATE "C" PRIMARY KEY,
    seq    bigint NOT NULL,
    data   bytea NOT NULL
);
ALTER TABLE packed_streams ALTER data SET STORAGE EXTERNAL;  -- it is compressed already

-- No row outlasts the statement that packs it, so `refuse_removal` lets none go at any other time.
CREATE FUNCTION replace_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM leaves WHERE stream = new.stream)
        OR EXISTS (SELECT FROM leaves WHERE stream = 'erased/' || new.stream)
    THEN
        RAISE EXCEPTION 'only a stream that is in the ledger, and not erased, is packed';
    END IF;
    DELETE FROM events WHERE stream = new.stream AND seq <= new.seq;
    RETURN NULL;
END $$;

CREATE TRIGGER packed_streams_replace_rows AFTER INSERT ON packed_streams
FOR EACH ROW EXECUTE FUNCTION replace_rows();

CREATE TRIGGER packed_streams_refuse_change BEFORE UPDATE OR TRUNCATE ON packed_streams
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- A row goes if it has been packed, or if the ledger says that its stream is erased and a tombstone follows it.
CREATE FUNCTION refuse_removal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM (SELECT stream, max(seq) AS seq FROM removed GROUP BY stream) AS gone
        WHERE coalesce((SELECT seq FROM packed_streams WHERE stream = gone.stream), 0) < gone.seq AND (
            (SELECT place FROM leaves WHERE stream = 'erased/' || gone.stream) IS NULL
            OR coalesce((SELECT max(seq) FROM events WHERE stream = gone.stream), 0) <= gone.seq
        )
    ) THEN
        RAISE EXCEPTION 'events are never changed or removed';
    END IF;
    RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS events_refuse_change ON events;
CREATE TRIGGER events_refuse_change BEFORE UPDATE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TRIGGER events_refuse_delete AFTER DELETE ON events REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION refuse_removal();

CREATE TRIGGER packed_streams_refuse_delete AFTER DELETE ON packed_streams REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION refuse_removal();

-- An older program that still runs takes such a stream for absent.
CREATE FUNCTION refuse_reopening() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM packed_streams WHERE stream = new.stream)
        OR EXISTS (SELECT FROM leaves WHERE stream = 'erased/' || new.stream)
    THEN
        RAISE EXCEPTION 'a stream that is packed or erased is never opened again';
    END IF;
    RETURN new;
END $$;

CREATE TRIGGER events_refuse_reopening BEFORE INSERT ON events
FOR EACH ROW WHEN (new.seq = 1) EXECUTE FUNCTION refuse_reopening();

-- Autovacuum frees the space of packed rows. By default it would wait until a fifth of the table is dead.
ALTER TABLE events SET (autovacuum_vacuum_scale_factor = 0.02);
