CREATE TABLE leaves (
    place  bigint PRIMARY KEY,  -- the leaf's index, from 0
    leaf   text NOT NULL,
    hashes bytea NOT NULL,  -- of the complete spans of the tree that end with this leaf
    stream text COLLATE "C" UNIQUE  -- whose end it records, if any
);

CREATE TABLE eras (
    number    bigint PRIMARY KEY,
    origin    text NOT NULL,
    key       text NOT NULL,
    inherited bigint NOT NULL,
    began_at  bigint NOT NULL,
    cause     text NOT NULL
);

CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the ledger is never changed or cut';
END $$;

CREATE TRIGGER leaves_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON leaves
FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();

CREATE TRIGGER eras_refuse_change BEFORE UPDATE OR DELETE OR TRUNCATE ON eras
FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();

CREATE TABLE cosignatures (
    origin  text NOT NULL,
    size    bigint NOT NULL,
    witness text NOT NULL,  -- its vkey
    line    text NOT NULL,
    PRIMARY KEY (origin, size, witness)
);

-- The streams that have ended already wait for their leaves too.
CREATE TABLE IF NOT EXISTS unentered (
    stream   text COLLATE "C" PRIMARY KEY,
    ended_at bigint NOT NULL
);
INSERT INTO unentered
SELECT stream, coalesce((
    SELECT substring(entry FROM '"at":([0-9]{1,16})')::bigint
    FROM events WHERE stream = listings.stream ORDER BY seq DESC LIMIT 1
), opened_at)
FROM listings WHERE ended;
