"""The Postgres store's statements. A batch travels as one array a column.

Tables are reached through scalar and lateral subqueries, which leave the planner no choice but one index seek a stream.
"""

from meldhall.store.packing.tables import LAST_SEQ

_LAST_SEQ = LAST_SEQ.format("wanted.stream")

# Inserts or locks the streams' rows in `heads` in order of id, so that concurrent writers queue up and cannot deadlock.
# A writer that had to wait sees the head as the other left it. The WHERE of DO UPDATE then fails, and that stream's
# entries are not inserted.
_APPEND = f"""
    WITH wanted AS (
        SELECT * FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::text[])
            AS wanted (stream, seq, hash, owed_by, due, expected, previous)
    ), written AS (
        INSERT INTO heads AS head (stream, seq, hash, owed_by, due)
        SELECT stream, seq, hash, owed_by, due FROM wanted
        WHERE CASE expected
            WHEN 0 THEN {_LAST_SEQ} IS NULL
            ELSE (SELECT seq FROM heads WHERE stream = wanted.stream) = expected
        END
        ORDER BY stream COLLATE "C"
        ON CONFLICT (stream) DO UPDATE
        SET seq = excluded.seq, hash = excluded.hash, owed_by = excluded.owed_by, due = excluded.due
        WHERE (head.stream, head.seq, head.hash) IN (SELECT stream, expected, previous FROM wanted)
        RETURNING stream
    ), entered AS (
        INSERT INTO events (stream, seq, entry, secret, command)
        SELECT * FROM unnest($8::text[], $9::bigint[], $10::text[], $11::text[], $12::text[]) AS entry (stream)
        WHERE (stream IN (SELECT stream FROM written)) IS TRUE  -- IS TRUE makes it a hashed look-up, never a join
    )
"""

_OVERWRITE = f"""
    WITH written AS (
        INSERT INTO heads (stream, seq, hash, owed_by, due)
        SELECT * FROM unnest($1::text[], $2::bigint[], $3::text[], $4::text[], $5::bigint[]) AS wanted (stream, seq)
        WHERE seq = {_LAST_SEQ}
        ON CONFLICT (stream) DO UPDATE
        SET seq = excluded.seq, hash = excluded.hash, owed_by = excluded.owed_by, due = excluded.due
        RETURNING stream
    )
"""

# Follows either of the above, and lists the streams that it has written. Its one argument is a JSON array of listings.
_LIST = """
    , listing AS (
        SELECT * FROM json_to_recordset({listings}::json) AS listing (
            stream text, kind text, rules text, ended boolean, opened_at bigint, summary text, players text[],
            played_by text, ended_at bigint
        )
        WHERE (stream IN (SELECT stream FROM written)) IS TRUE
    ), listed AS (
        INSERT INTO listings SELECT stream, kind, rules, ended, opened_at, summary, played_by FROM listing
        ON CONFLICT (stream) DO UPDATE
        SET kind = excluded.kind, rules = excluded.rules, ended = excluded.ended, opened_at = excluded.opened_at,
            summary = excluded.summary, played_by = excluded.played_by
    ), waiting AS (
        INSERT INTO unentered SELECT stream, ended_at FROM listing
        WHERE ended_at IS NOT NULL AND (SELECT place FROM leaves WHERE stream = listing.stream) IS NULL
        ON CONFLICT DO NOTHING
    ), playing AS (
        SELECT stream, unnest(players) AS player, kind, rules, ended, opened_at FROM listing
    ), withdrawn AS (
        DELETE FROM players
        WHERE stream = ANY (ARRAY (SELECT stream FROM listing))
            AND (stream, player) NOT IN (SELECT stream, player FROM playing)
    ), joined AS (
        INSERT INTO players
        SELECT * FROM playing EXCEPT SELECT * FROM players WHERE stream = ANY (ARRAY (SELECT stream FROM listing))
        ON CONFLICT (stream, player) DO UPDATE
        SET kind = excluded.kind, rules = excluded.rules, ended = excluded.ended, opened_at = excluded.opened_at
    )
"""
_WRITTEN = "SELECT ARRAY (SELECT stream FROM written)"

APPEND = _APPEND + _WRITTEN
APPEND_AND_LIST = _APPEND + _LIST.format(listings="$13") + _WRITTEN
OVERWRITE_AND_LIST = _OVERWRITE + _LIST.format(listings="$6") + _WRITTEN

HOLD_HEADS = "SELECT FROM heads WHERE stream = ANY ($1::text[]) ORDER BY stream FOR UPDATE"

# A packed stream comes first, as a row with `data`.
READ = """
    SELECT wanted.stream, found.* FROM unnest($1::text[], $2::bigint[]) AS wanted (stream, seq), LATERAL (
        SELECT seq, NULL AS entry, NULL AS secret, NULL AS command, data FROM packed_streams
        WHERE stream = wanted.stream AND seq > wanted.seq
        UNION ALL (
            SELECT seq, entry, secret, command, NULL FROM events
            WHERE stream = wanted.stream AND seq > wanted.seq ORDER BY seq LIMIT $3
        )
    ) AS found
"""

HEADS = f"SELECT stream, {_LAST_SEQ} FROM unnest($1::text[]) AS wanted (stream)"

OVERDUE = """
    SELECT found.* FROM unnest($5::text[]) AS wanted (role), LATERAL (
        SELECT stream, seq, owed_by, due FROM heads
        WHERE owed_by = wanted.role AND due <= $1 AND (due, stream) > ($2, $3) ORDER BY due, stream LIMIT $4
    ) AS found
    ORDER BY due, stream LIMIT $4
"""

CLOCK = "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint, clock_offset, clock_since FROM settings"
SET_CLOCK = """
    UPDATE settings SET clock_offset = $1, clock_since = $2 WHERE clock_offset = $3 AND clock_since = $4 RETURNING 1
"""
SET_KEY_FINGERPRINT = """
    UPDATE settings SET key_fingerprint = $1 WHERE key_fingerprint IS NOT DISTINCT FROM $2 RETURNING 1
"""

MAY_REWRITE = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'events'::regclass"

# One index seek a stream, where DISTINCT would read every entry.
STREAMS = """
    WITH RECURSIVE found (stream) AS (
        SELECT min(stream) FROM events WHERE stream > $1
        UNION ALL
        SELECT (SELECT min(stream) FROM events WHERE stream > found.stream) FROM found WHERE stream IS NOT NULL
    )
    (SELECT stream FROM found WHERE stream IS NOT NULL LIMIT $2)
    UNION (SELECT stream FROM packed_streams WHERE stream > $1 ORDER BY stream LIMIT $2)
    ORDER BY stream LIMIT $2
"""
