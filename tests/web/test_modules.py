"""Scripts on their own. Those that repeat something of the server's are held against it."""

import hashlib
import json
import random
from pathlib import Path

import pytest
import pytest_asyncio

from meldhall.rules.cards import JOKER, PACK, RANKS
from meldhall.rules.melds import as_meld
from meldhall.rules.wild_melds import is_valid
from meldhall_services.gateway.pages.render import STATIC
from tests.web.browser import browser_test

pytestmark = browser_test

VECTORS = json.loads((Path(__file__).parents[1] / "log" / "vectors.json").read_text(encoding="utf-8"))


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def page(browser, hall):
    page = await browser.new_page()
    await page.goto(f"{hall.url}/rules")
    yield page
    await page.close()


@pytest.fixture
def run(page):
    """Calls `function(module, argument)` in the page."""

    async def call(module, function, argument):
        loaded = f"await import('{STATIC}/js/{module}')"
        script = f"async (text) => JSON.stringify(await ({function})({loaded}, JSON.parse(text)))"
        return json.loads(await page.evaluate(script, json.dumps(argument)))

    return call


async def test_sha256_agrees_with_hashlib_at_every_length_of_padding(run):
    messages = [random.Random(length).randbytes(length) for length in (*range(200), 20_000)]

    digests = await run(
        "fair/sha256.js",
        "({sha256}, all) => all.map((bytes) => [...sha256(Uint8Array.from(bytes))])",
        [list(message) for message in messages],
    )

    assert list(map(bytes, digests)) == [hashlib.sha256(message).digest() for message in messages]


async def test_the_chain_reads_the_log_vectors_and_rejects_a_changed_entry(run):
    seat, first = VECTORS["seat"], VECTORS["chain"]["entries"][0]
    checks = """async (chain, [value, seat, entries]) => [
        chain.canonical(value),
        await chain.seatCommitment(seat.stream, seat.seat, seat.entropy),
        await Promise.all(entries.map((entry) => chain.follows(entry, chain.GENESIS))),
        await Promise.all(entries.map(chain.signatureHolds)),
    ]"""
    entries = [first, first | {"at": 1}, first | {"hash": "00" * 32}]

    text, commitment, hashes, signatures = await run("fair/chain.js", checks, [VECTORS["jcs"]["value"], seat, entries])

    assert text.encode().hex() == VECTORS["jcs"]["utf8_hex"]
    assert commitment == seat["commitment"]
    assert (hashes, signatures) == ([True, False, False], [True, True, False])


async def test_a_false_signature_on_a_move_does_not_take_the_place_of_a_receipt(hall, run):
    table, tokens = await hall.seated("gin")
    view = await hall.turn(table, tokens)
    await hall.move(table, tokens[view["seat"]], view["seq"], "pass")
    *entries, dealt, passed = await hall.log(table)
    entries += [dealt, passed | {"key": dealt["key"], "sig": dealt["sig"]}]
    hear = """({Ceremony}, [table, entries]) => new Promise((resolve) => {
        const heard = () => resolve([ceremony.fault, ceremony.receipts()]);
        const ceremony = new Ceremony({table, seat: 0, entropy: ""}, heard);
        ceremony.hear({seq: entries.length, entries, view: {}});
    })"""

    fault, receipts = await run("fair/ceremony.js", hear, [table, entries])

    assert fault == f"The signature on entry {passed['seq']} is wrong."
    assert [json.loads(line)["type"] for line in receipts.splitlines()] == ["seating_closed", "dealt"]


async def test_a_burst_of_frames_is_drawn_once_with_every_entry_and_the_last_view(page, run):
    frames = [{"seq": seq, "entries": [{"seq": seq}], "view": {"seq": seq}} for seq in (1, 2, 3)]
    await page.route(
        "**/burst", lambda route: route.fulfill(body="".join(f"data: {json.dumps(each)}\n\n" for each in frames))
    )
    first = """({follow}) => new Promise((resolve) => {
        const feed = follow("/burst", {onFrame: (frame) => [feed.stop(), resolve(frame)]});
    })"""

    frame = await run("kit/feed.js", first, None)

    assert frame == {"seq": 3, "entries": [{"seq": 1}, {"seq": 2}, {"seq": 3}], "view": {"seq": 3}}


async def test_a_full_browser_forgets_old_tables_but_not_the_seat_of_a_long_game(run):
    fill = """({load, save}) => {
        const keep = (name, at) => localStorage.setItem(`meldhall:${name}`, JSON.stringify({at, value: "kept"}));
        for (const name of ["tournament:e:player", "table:long:seat:0", "table:left:seat:0"]) keep(name, 0);
        keep("table:left:over:0", 0);
        for (let at = 1; at <= 600; at++) keep(`table:${at}:seat:0`, at);
        save("name", "Ann");
        return ["tournament:e:player", "table:long:seat:0", "table:left:seat:0"].map(load);
    }"""

    assert await run("kit/saved.js", fill, None) == ["kept", "kept", None]


def near_melds(count, strays):
    """Sets and runs, some round the corner, some with a card or two swapped for a stray."""
    chance = random.Random(1)
    for _ in range(count):
        start, suit = chance.randrange(13), chance.choice("cdhs")
        line = [RANKS[(start + step) % 13] + suit for step in range(chance.choice((2, 3, 3, 4, 5, 13)))]
        cards = chance.choice((line, [RANKS[start] + suit for suit in chance.choices("cdhs", k=chance.randint(3, 5))]))
        yield [chance.choice(strays) if chance.random() < 0.2 else card for card in cards]


async def test_the_page_calls_a_meld_what_the_referee_does(run):
    cases = [(cards, high) for cards in near_melds(1500, PACK) for high in (False, True)]

    found = await run(
        "table/melds.js",
        "({meldKind}, all) => all.map(([cards, acesHigh]) => Boolean(meldKind(cards, {acesHigh, wild: null})))",
        cases,
    )

    assert found == [bool(as_meld(tuple(cards), high)) for cards, high in cases]
    assert 300 < sum(found) < 2700


async def test_the_page_warns_of_just_the_declarations_that_are_wrong(run):
    groups = list(near_melds(4000, (JOKER, "7c", "7d", "7h", "7s", "Ah", "Kd")))
    cases = [[["2c", "3c", "4c"], group] for group in groups] + [[["2c", "3c", JOKER], group] for group in groups]
    cases += [[["2c", "3c", "4c"], ["8d", "9d", JOKER], group] for group in groups]

    valid = await run(
        "table/melds.js",
        "({declarationFault}, all) => all.map((groups) => !declarationFault(groups, {acesHigh: true, wild: '7'}))",
        cases,
    )

    assert valid == [is_valid(tuple(map(tuple, case)), "7") for case in cases]
    assert 1000 < sum(valid) < 11_000


async def test_of_twins_it_is_the_selected_one_that_leaves_the_rack(run):
    play = """({Rack, cardsOf}) => {
        const rack = new Rack("t-twins", 0);
        rack.follow({hand_number: 1, hand: ["5h", "5h", "6h", "9c"]});
        rack.group([rack.cards[0], rack.cards[2]]);
        rack.toggle(rack.cards[0]);
        rack.play();
        rack.follow({hand_number: 1, hand: ["5h", "6h", "9c"]});
        return rack.groups.map(cardsOf);
    }"""

    assert await run("table/rack.js", play, None) == [["6h"], ["5h", "9c"]]
