"""Playing a seat through its page with a pointer. Only the choice of move comes from the API."""

from meldhall_services.gateway.pages.render import STATIC
from tests.web.players import CARD, sensible_move

STOCK, TOP_OF_PILE = '[data-drag^="stock"]', '[data-drag="pile 1"]'
HAND, PILE = '[data-drop="hand"]', '[data-drop^="pile"]'
OWN_SEED = "return import(arguments[0]).then(({ ownSeed }) => ownSeed(arguments[1], 0))"


def held(card):
    return f'{HAND} [data-card="{card}"]'


def choice(name):
    return f'[data-choice="{name}"]'


async def take_seat(hall, page, rules, size, host="127.0.0.1"):
    """Ann sits down to one short hand against a bot. Returns the table and her token."""
    seats = ["Ann", {"name": "Bo", "bot": "greedy"}]
    while True:
        created = await hall.create(rules, seats, options={"max_hands": 1, "max_turns": 10})
        await page.visit(created["seats"][0]["link"].replace("127.0.0.1", host), size)
        # WebKitGTK cannot import a seed whose first byte is zero, so at one table in 256 its page plays unsigned.
        if not (await page.run(OWN_SEED, f"{STATIC}/js/fair/keys.js", created["id"])).startswith("00"):
            break
    await page.press("button", "Take my seat as Ann")
    saved = f"meldhall:table:{created['id']}:seat:0"
    return created["id"], await page.until("return JSON.parse(localStorage.getItem(arguments[0]))?.value.token", saved)


async def shows(page, seq):
    """Wait until the page has drawn this entry, and has no move on its way."""
    drawn = "return window.table?.dataset.seq >= arguments[0] && !document.querySelector('[aria-busy=true]')"
    await page.until(drawn, seq)


async def play_hand(hall, page, table, token):
    """The first draw and the first discard are dragged. Returns the moves made, and the view with the score."""
    moves = []
    while not (view := await hall.until(table, lambda view: view["legal"] or view["score"], token))["score"]:
        await shows(page, view["seq"])
        move = sensible_move(view)
        first = move.split()[0] not in [made.split()[0] for made in moves]
        await (drag if first and move.startswith(("draw", "take", "discard")) else press)(page, move)
        await hall.until(table, lambda later, seq=view["seq"]: later["seq"] > seq)
        moves.append(move)
    return moves, view


async def drag(page, move):
    match move.split():
        case ["draw"]:
            await page.drag(STOCK, HAND)
        case ["take"]:
            await page.drag(TOP_OF_PILE, HAND)
        case ["discard", card]:
            await page.drag(held(card), PILE)


async def press(page, move):
    verb = move.split()[0]
    for card in CARD.findall(move):
        await page.press(f'{held(card)}[aria-pressed="false"]')
    if verb == "layoff":
        await page.press(f'[data-drop="meld {move.split()[-1]}"]')
    else:
        await page.press({"draw": STOCK, "take": TOP_OF_PILE}.get(verb, choice(verb)))
    if verb == "declare":
        await page.press("dialog[open] footer button", "Declare")
