"""A server with accounts, and a ledger of their rated matches."""

import asyncio
import json

from tests.cli.inline import meldhall
from tests.hall import eventually
from tests.players.people import CLOCK, Person, resign, seated
from tests.ratings.leaves import enter, mixed


async def get(hall, path, **query):
    return (await hall.http.get(path, params=query)).raise_for_status().json()


async def folded(hall, strikes=0):
    """The gin leaderboard, once it has every leaf and this many strikes."""

    async def look():
        board = await get(hall, "/v1/leaderboards/gin")
        return (board["size"], board["strikes"]) == ((await get(hall, "/v1/ledger"))["size"], strikes) and board

    return await eventually(look)


async def season(hall, matches=400):
    """Four people and, last, a bot's account, with the leaves of their matches up to now."""
    everyone = [await Person.sign_up(hall.http, handle, bot=handle == "Robot") for handle in HANDLES]
    ids = [each.id for each in everyone]
    leaves = list(mixed("season", matches, ids, hall.context.backend.now(), robots=ids[-1:]))
    await enter(hall.context.backend.store, leaves)
    return everyone, leaves


HANDLES = "Ann", "Bo", "Cy", "Di", "Robot"


async def beat(hall, winner, loser):
    """Plays a real rated match, and returns its id once it has been rated."""
    table, tokens = await seated(hall, [winner, loser], rated=True, clock=CLOCK)
    await resign(hall, table, tokens[1])

    async def is_settled():
        return (await get(hall, f"/v1/tables/{table}/ratings"))["status"] != "pending"

    await eventually(is_settled)
    return table


async def recompute(hall, *flags, expect=0):
    result = await asyncio.to_thread(meldhall, "ratings", hall.url, "--json", *flags, expect=expect)
    return json.loads(result.stdout)
