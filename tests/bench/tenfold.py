"""What things cost at ten times the usual size: of the store, of a match, and of a tournament."""

import asyncio
from pathlib import Path
from statistics import median
from time import monotonic, sleep

import asyncpg

from meldhall_services.runtime.keys import load_keys
from tests.bench.crowds import open_tables
from tests.bench.reading import simulate, timed
from tests.bench.sheet import line, repeated

ENTRIES = 1_000_000, 10_000_000
HANDS = 100, 1_000
PLAYERS = 100, 1_000


def _get(stack, path):
    """Milliseconds, once warm."""
    with stack.http() as http:
        times = []
        for _ in range(220):
            began = monotonic()
            http.get(path).raise_for_status()
            times.append(monotonic() - began)
    return median(times[20:]) * 1000


def _move(stack):
    return stack.load(tables=1, seconds=1, warm_up=0.3)["p50"]


def _compare(what, usual, large):
    for name in usual:
        line(f"{what}: {name}, {usual[name]:.2f} ms and {large[name]:.2f} ms", large[name] / usual[name], "×", most=1.5)


async def _grow(database_url, tables, entries):
    """Copy real tables under new ids. The copies' hashes are wrong, which only `verify` would notice."""
    database = await asyncpg.connect(database_url)
    stored = await database.fetchval("SELECT count(*) FROM events")
    each = await database.fetchval("SELECT count(*) FROM events WHERE stream = ANY($1)", tables)
    for name in ("events", "heads", "listings", "players"):
        columns = (await database.prepare(f"SELECT * FROM {name}")).get_attributes()
        changed = {"stream": "'t-' || left(md5(stream || copy), 16)", "opened_at": "opened_at - copy"}
        copied = ", ".join(changed.get(column.name, column.name) for column in columns)
        await database.execute(
            f"INSERT INTO {name} SELECT {copied} FROM {name}, generate_series($2::int, $3::int) copy"
            " WHERE stream = ANY($1) ORDER BY copy",
            *(tables, stored // each, entries // each - 1),
        )
    await database.execute("VACUUM ANALYZE")
    await database.execute("CHECKPOINT")
    await database.close()


def _store(rig):
    found, memory = [], []
    with rig.database() as url:
        tables = simulate(rig, url, "gin", 20)[0]
        for entries in ENTRIES:
            asyncio.run(_grow(url, tables, entries))
            with rig.full_stack(url) as stack:
                found.append(
                    repeated(
                        rig,
                        lambda: {
                            "start-up": stack.restart(),
                            "a move": _move(stack),
                            "a view": _get(stack, f"/v1/tables/{tables[0]}"),
                            "a lobby page": _get(stack, "/v1/tables?status=ended&rules=gin"),
                        },
                    )
                )
            memory.append(timed("rebuild", database_url=url))
    _compare("1 and 10 million entries", *found)
    for entries, rebuilt in zip(ENTRIES, memory, strict=True):
        line(f"rebuild of {entries:,} entries in {rebuilt['seconds']:.0f} s", rebuilt["memory"], "MB")


def _match(rig):
    """Moves are timed over the last 50 hands before each size."""
    found, memory = [], []
    with rig.database() as url, rig.full_stack(url) as stack:
        for hands in HANDS:
            table = open_tables(stack, 1, max_turns=6, max_hands=1_000)[0]
            stack.load(given=[table], until_hand=hands - 50, warm_up=0)
            move = stack.load(given=[table], until_hand=hands, warm_up=0)["p50"]
            found.append({"a move": move, "a view": _get(stack, f"/v1/tables/{table[0]}")})
            memory.append(timed("export", table[0], database_url=url)["memory"])
    _compare("100 and 1,000 hands", *found)
    for hands, held in zip(HANDS, memory, strict=True):
        line(f"export of {hands:,} hands", held, "MB")


def _tournament(rig):
    """In a round that house bots play so slowly that they leave the machine alone."""
    found = []
    for players in PLAYERS:
        with rig.full_stack() as stack, stack.http() as http:
            token = load_keys(Path(stack.services.env["MELDHALL_HOME"])).operator_token
            http.headers["Authorization"] = f"Bearer {token}"
            plan = {"name": "Bench", "format": "swiss", "rules": "gin", "pace": {"bot": 600}}
            path = "/v1/tournaments/" + http.post("/v1/tournaments", json=plan).raise_for_status().json()["id"]
            entrants = [{"name": f"Bot {number}", "bot": "greedy"} for number in range(players)]
            http.post(f"{path}/entrants", json={"entrants": entrants}).raise_for_status()
            http.post(f"{path}/start", json={"round": 1}).raise_for_status()
            while sum(bool(table["stage"]) for table in http.get(f"{path}/live").json()["tables"]) < players // 2:
                sleep(0.5)
            found.append(
                repeated(
                    rig,
                    lambda path=path: {
                        "start-up": stack.restart(),
                        "a move": _move(stack),
                        "its view": _get(stack, path),
                        "a player's standing": _get(stack, f"{path}/standings?player=7"),
                        "a lobby page": _get(stack, "/v1/tournaments"),
                    },
                )
            )
    _compare("100 and 1,000 players", *found)


def run(rig):
    _match(rig)
    _tournament(rig)
    _store(rig)
