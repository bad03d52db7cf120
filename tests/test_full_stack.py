"""Each service its own process, on real RabbitMQ and Postgres."""

import asyncio
import json

import asyncpg
import httpx

from infra.services import Services
from meldhall.store.migrations import PROJECTIONS
from tests.cli.inline import meldhall
from tests.hall import Visitor, eventually


async def projections(database):
    """Those that have rows once all has ended, without the number of the build, which a rebuild changes."""
    asked = {"heads": "*", "listings": "*", "players": "*", "derived": "key, value"}
    return {name: sorted(map(repr, await database.fetch(f"SELECT {asked[name]} FROM {name}"))) for name in asked}


async def test_a_match_is_played_watched_audited_replayed_and_rebuilt(tmp_path, database_url, broker_url):
    with Services(tmp_path / "home", database_url, broker_url, logs=tmp_path) as services:
        async with httpx.AsyncClient(base_url=services.url, trust_env=False, timeout=30) as http:
            visitor = Visitor(http)
            table, tokens = await visitor.seated(options={"max_hands": 2, "max_turns": 12})
            await visitor.seated("gin")

            async def watch():
                return [
                    entry async for frame in visitor.frames(f"/v1/tables/{table}/feed") for entry in frame["entries"]
                ]

            last, watched = await asyncio.gather(visitor.play(table, tokens), watch())
        assert [entry["seq"] for entry in watched] == list(range(1, last["seq"] + 1))

        (log := tmp_path / "game.jsonl").write_text(services.meldhall("export", table), "utf-8")
        assert json.loads(services.meldhall("verify", "--json", str(log)))["verdict"] == "verified"
        shown = [await asyncio.to_thread(meldhall, "replay", log, "--at", entry["seq"]) for entry in watched]
        assert len({point.output for point in shown}) == len(watched)

        database = await asyncpg.connect(database_url)
        try:
            await eventually(lambda: database.fetch("SELECT * FROM derived"))
            before = await projections(database)
            await database.execute(f"DROP TABLE {', '.join(PROJECTIONS)}")
            services.meldhall("rebuild")
            assert all(before.values())
            assert await projections(database) == before
        finally:
            await database.close()
    told = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert "Traceback" not in told
    assert not any(token in told for token in tokens)
