"""No route or feed shows a card that its asker may not know, at any point of a hand of any game."""

import re
from collections import Counter
from contextlib import asynccontextmanager
from random import Random

import pytest
import pytest_asyncio
from litestar import get

from meldhall.bots import strategy, turn_of
from meldhall.log.entry import GENESIS
from meldhall.log.shuffle import seat_commitment
from meldhall.rules import GAMES
from meldhall.system.clocks import wall_clock
from meldhall_services.gateway.app import GatewayApp, build_routes
from tests.gateway import scenes
from tests.gateway.scenes import Evening
from tests.gateway.spy import GROUP, Spy
from tests.hall import as_bearer, eventually, open_hall
from tests.ledger.scenes import finish

pytestmark = pytest.mark.asyncio(loop_scope="module")

BETWEEN_HANDS = 600  # seconds, which pass when a test says
ENTROPY = "00" * 32


class Clock:
    ahead = 0

    def __call__(self):
        return wall_clock() + self.ahead


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory):
    async with open_hall(tmp_path_factory.mktemp("hall"), now=Clock(), rate_limits=False) as hall:
        await finish(hall)  # so that the ledger's routes have something to say
        hall.regular = await scenes.account(hall, with_club=True)
        yield hall


@pytest.fixture(scope="module")
def app(hall):
    return GatewayApp(hall.context)


async def among_friends(hall, rules, names, plan):
    created = await hall.create(rules, names, **plan)
    invitations = [seat["invitation"] for seat in created["seats"]]
    return created["id"], invitations, {"invitation": invitations[0]}, None


async def in_a_tournament(hall, rules, names, plan):
    plan |= {"rules": rules, "seats": len(names), "rounds": 1, "clock": None, "waits": {"sit": 9999, "reveal": 9999}}
    evening = await Evening.open(hall, [{"name": name} for name in names], **plan)
    links = await evening.links()
    players = [await evening.claim(link) for link in links]
    await evening.direct("start", {"round": 1})
    await evening.until("playing")
    mine = [(await hall.http.get(f"{evening.path}/me", headers=as_bearer(token))).json()["seat"] for token in players]

    async def opened():
        return (await hall.http.get(f"/v1/tables/{mine[0]['table']}")).is_success

    await eventually(opened)
    others = {"director": evening.director, "link": links[0].partition("#")[2], ("player", mine[0]["seat"]): players[0]}
    return mine[0]["table"], [each["token"] for each in sorted(mine, key=lambda each: each["seat"])], others, evening.id


@asynccontextmanager
async def spying(hall, app, rules, seats=2, setting=among_friends, **options):
    """A spy who has looked at the table before its first deal, and the seats' tokens. The first hand is then dealt."""
    plan = {"options": {"max_hands": 3, **options}, "pace": {"hand": BETWEEN_HANDS}}
    table, entries, others, tournament = await setting(hall, rules, ["Ann", "Bo", "Cy"][:seats], plan)
    _, (stranger, _) = await hall.seated()
    tokens = []
    for seat, entry in enumerate(entries):
        account = {} if seat else {"account": hall.regular.person.token}  # whose own routes then speak of this table
        sat = await hall.post(table, "sit", entry, {"commitment": seat_commitment(table, seat, ENTROPY)} | account)
        tokens.append(sat.json()["token"])
    spy = Spy(hall, app, table, tokens, others | {"another table": stranger}, hall.regular, tournament)
    spy.listen()
    try:
        await spy.settle(lambda table: table.stage == "reveal")
        await spy.ask_everything()
        for token in tokens:
            await hall.post(table, "reveal", token, {"entropy": ENTROPY})
        yield spy, tokens
    finally:
        await spy.close()


async def play_a_hand_and_deal_the_next(hall, spy, tokens, choose):
    while (table := await spy.settle()).stage == "move":
        await spy.ask_everything()
        seat = table.match.to_move
        move = choose(turn_of(table.match, seat, table.plays, Random(table.seq)))
        (await hall.move(table.id, tokens[seat], table.seq, move)).raise_for_status()
    await spy.ask_everything()
    hall.context.backend.now.ahead += BETWEEN_HANDS * 1000
    await spy.settle(lambda table: table.stage in ("move", "ended"))
    await spy.ask_everything()
    assert spy.leaks == []
    assert spy.shown_own == set(range(len(tokens)))
    unanswered = {route for method, route in spy.asked - spy.answered if method != "POST" and route.startswith("/v1")}
    assert unanswered <= {"/v1/tables/{table}/proof", "/v1/tournaments/{tournament}/proof"}  # none before the end


def drawing(turn):
    """Draws from the stock when it may, which is the move with something to hide."""
    return next(iter(turn.moves("draw") or turn.moves("pass") or turn.moves("discard")), turn.legal[0])


@pytest.mark.parametrize("rules", GAMES)
async def test_nobody_is_shown_a_hidden_card_in_a_short_hand(hall, app, rules):
    async with spying(hall, app, rules, max_turns=2) as (spy, tokens):
        await play_a_hand_and_deal_the_next(hall, spy, tokens, drawing)


async def test_nor_by_the_routes_of_a_tournament(hall, app):
    async with spying(hall, app, "basic", setting=in_a_tournament, max_turns=1) as (spy, tokens):
        await play_a_hand_and_deal_the_next(hall, spy, tokens, drawing)


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("rules", GAMES)
async def test_nobody_is_shown_a_hidden_card_in_a_hand_that_is_played_out(hall, app, rules):
    async with spying(hall, app, rules, min(3, GAMES[rules].max_players), in_a_tournament, max_turns=45) as (
        spy,
        tokens,
    ):
        await play_a_hand_and_deal_the_next(hall, spy, tokens, strategy("greedy"))


@pytest.mark.soak
@pytest.mark.timeout(900)
async def test_nobody_is_shown_the_order_of_a_reshuffled_stock(hall, app):
    async with spying(hall, app, "basic", max_turns=35) as (spy, tokens):
        await play_a_hand_and_deal_the_next(hall, spy, tokens, drawing)
    assert "reshuffled" in [entry["type"] for entry in await hall.log(spy.truth.table.id)]


async def test_a_hand_that_is_tried_again_tells_nothing_of_the_one_in_play(hall):
    table, tokens = await hall.seated("basic", options={"max_turns": 2}, pace={"hand": BETWEEN_HANDS})

    async def tried(at, *moves):
        return await hall.http.post(f"/v1/tables/{table}/practice?at={at}", json={"moves": moves})

    async def require_refused(view):
        for moves in [], ["draw"], ["draw", f"discard {view['hand'][0]}"], ["draw", "discard X"]:
            problem = (await tried(view["seq"], *moves)).json()
            assert (problem["code"], GROUP.findall(problem["detail"])) == ("hand_not_scored", [])

    first = await hall.turn(table, tokens)
    for _ in range(4):
        await require_refused(view := await hall.turn(table, tokens))
        await hall.move(table, tokens[view["seat"]], view["seq"], f"discard {view['hand'][0]}" if _ % 2 else "draw")
    await hall.until(table, lambda view: view["score"])
    moves = "draw", f"discard {first['hand'][0]}"
    before = (await tried(first["seq"], *moves)).raise_for_status().text
    hall.context.backend.now.ahead += BETWEEN_HANDS * 1000
    await require_refused(await hall.turn(table, tokens))
    assert (await tried(first["seq"], *moves)).text == before
    assert not re.search("[0-9a-f]{64}", before.replace(GENESIS, ""))  # no link or seed


async def test_new_routes_that_leak_are_found(hall):
    leaks = {
        "next": lambda table: {"next": table.match.hand.stock[0]},
        "house": lambda table: f"The house holds {table.match.hand.house[0]}.",
        "own": lambda table: table.match.hand.held[0],  # which not even the seat may see before the bets
        "link": lambda table: table.link,
    }

    def leaking(name):
        @get(f"/v1/tables/{{table:str}}/{name}")
        async def route() -> object:
            return leaks[name](spy.truth.table)

        return route

    async with spying(hall, GatewayApp(hall.context, build_routes()), "vegas") as (spy, _):
        await spy.settle()
        for name in leaks:
            spy.app.api.register(leaking(name))
        await spy.ask_everything()
    askers = 7  # two seats, an invitation, another table's seat, an account, the operator and a spectator
    assert Counter(re.search(r"/(\w+)\?", leak)[1] for leak in spy.leaks) == dict.fromkeys(leaks, askers)
