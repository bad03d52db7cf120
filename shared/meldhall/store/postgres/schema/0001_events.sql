CREATE TABLE events (
    stream  text COLLATE "C" NOT NULL,
    seq     bigint NOT NULL,
    entry   text NOT NULL,  -- text, not jsonb: the bytes that were hashed are the bytes that are kept
    secret  text,
    command text,
    PRIMARY KEY (stream, seq)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'events are never changed or removed';
END $$;

CREATE TRIGGER events_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE settings (shards integer NOT NULL CHECK (shards > 0));
INSERT INTO settings VALUES (1);
