"""Keeping other roles out of the store's tables, which hold every hidden card.

Some hosts grant each new table to roles that anyone may use over HTTP, as Supabase does to `anon`. So a table loses
what it was granted by default, and gets row-level security that admits only roles that can log in, in case it is
granted again. Its owner is subject to neither, and a grant that someone made on purpose stays.
"""

import re
from typing import TYPE_CHECKING

import structlog

from meldhall.store.interface import StoreUnusable
from meldhall.store.migrations import PROJECTIONS, migrations

if TYPE_CHECKING:
    from meldhall.store.postgres.pool import Session

# In the order in which an append locks them, as far as that is fixed.
_UNGUARDED = """
    SELECT oid, oid::regclass::text AS name,
        pg_has_role(relowner, 'USAGE') AND current_setting('transaction_read_only') = 'off' AS may_guard
    FROM pg_class WHERE oid IN (SELECT to_regclass(name) FROM unnest($1::text[]) AS name) AND NOT relrowsecurity
    ORDER BY relname <> 'heads', relname
"""
_GRANTED_BY_DEFAULT = """
    SELECT DISTINCT grantee::regrole::text FROM pg_class AS class, pg_default_acl, aclexplode(defaclacl)
    WHERE class.oid = $1 AND defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace)
        AND grantee NOT IN (0, relowner)
"""
_WRITERS = """
    SELECT DISTINCT grantee::regrole::text FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE oid = 'events'::regclass AND privilege_type = 'INSERT' AND grantee <> 0
        AND has_table_privilege(grantee, oid, 'SELECT') AND NOT has_table_privilege(grantee, $1::oid, 'SELECT')
"""
_GUARD = """
    ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;
    DROP POLICY IF EXISTS meldhall ON {table};
    CREATE POLICY meldhall ON {table} USING ((SELECT rolcanlogin FROM pg_roles WHERE rolname = current_user));
    REVOKE ALL ON {table} FROM {roles} CASCADE;
"""

log = structlog.get_logger()


def tables() -> list[str]:
    """The store's own tables, by name, since the schema may hold other programs' too."""
    made = re.findall(r"CREATE (?:UNLOGGED )?TABLE (?:IF NOT EXISTS )?(\w+)", "\n".join(migrations("postgres")))
    return ["schema_version", *made, *PROJECTIONS]


async def guard_tables(session: "Session") -> None:
    """Call it in the transaction that may have made a table, so that none is ever seen unguarded."""
    unguarded = await session.fetch(_UNGUARDED, tables())
    if others := [table["name"] for table in unguarded if not table["may_guard"]]:
        log.warning("Other roles may read these tables until their owner opens the store", tables=others)
    ours = [(table["oid"], table["name"]) for table in unguarded if table["may_guard"]]
    if ours:  # while this waits, for a backup perhaps, every move waits behind it
        await session.execute("SET LOCAL lock_timeout = '2s'")
    for oid, name in ours:
        roles = ["PUBLIC", *(role for (role,) in await session.fetch(_GRANTED_BY_DEFAULT, oid))]
        await session.execute(_GUARD.format(table=name, roles=", ".join(roles)))
    for oid, name in ours:  # a role that runs the services without owning the tables needs each new one too
        for (role,) in await session.fetch(_WRITERS, oid):
            await session.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON {name} TO {role}")


async def stored_version(session: "Session") -> int:
    """Refuses a role that row-level security shuts out, which would otherwise get no error and see an empty store."""
    version: int | None = await session.fetchval("SELECT version FROM schema_version")
    if version is None:
        role = await session.fetchval("SELECT current_user")
        raise StoreUnusable(f"row-level security hides the store from the role {role}: connect as the tables' owner")
    return version
