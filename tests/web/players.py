"""Playing a seat through its page, by touch or by keyboard alone. Only the choice of move comes from the API."""

import re

from playwright.async_api import expect

from tests.web.browser import require_no_sideways_scrolling

CARD = re.compile(r"\b(?:[A2-9TJQK][cdhs]|X)\b")
PREFERRED = ("knock", "declare", "meld", "layoff", "take ", "bet", "raise", "draw", "pass")


def sensible_move(view):
    """Plays what it can, takes a card that pairs up with two of its own, and throws the loosest card."""
    legal, hand = view["legal"], view["hand"]
    if "take" in legal and "draw" in legal and _friends(view["board"]["pile"][-1], view["arrangement"]["deadwood"]) > 1:
        return next((move for move in legal if move.startswith("take ")), "take")
    for verb in PREFERRED:
        if moves := [move for move in legal if move.startswith(verb)]:
            return moves[0]
    loose, wild = view["arrangement"]["deadwood"], view["board"].get("wild", "-")[0]

    def worth(move):
        card = move.split()[1]
        return card not in loose or card[0] in (wild, "X"), _friends(card, hand), -_rank(card)

    return min(legal, key=worth)


def _rank(card):
    return "A23456789TJQKX".index(card[0])


def _friends(card, cards):
    others = [other for other in cards if other != card]
    return sum(o[0] == card[0] or (o[1:] == card[1:] and abs(_rank(o) - _rank(card)) == 1) for o in others)


async def shows(page, seq):
    """Wait until the page has drawn this entry, and has no move on its way."""
    await page.wait_for_function(
        "(seq) => table.dataset.seq >= seq && !document.querySelector('[aria-busy=true]')", arg=seq
    )


async def seat_token(page, table, seat=0):
    saved = f"localStorage['meldhall:table:{table}:seat:{seat}']"
    return await (await page.wait_for_function(f"() => {saved} && JSON.parse({saved}).value.token")).json_value()


def held(page, card):
    return page.locator(f'.hand [data-card="{card}"]').first


def choice(page, name):
    return page.locator(f'[data-choice="{name}"]')


class Player:
    def __init__(self, page):
        self.page = page

    async def make(self, move, view):
        page, verb = self.page, move.split()[0]
        if move.startswith("take "):
            await self.take_deep(int(move.split()[1]))
            await self.press(page.locator(".way").first)
            return
        for card in CARD.findall(move):
            await self.select(card)
        await self.act(verb, move)
        if verb == "declare":
            await self.press(page.get_by_role("dialog").get_by_role("button", name="Declare", exact=True))

    async def play_hand(self, hall, table, token):
        """Returns the view once the hand is scored."""
        while not (view := await hall.until(table, lambda view: view["legal"] or view["score"], token))["score"]:
            await shows(self.page, view["seq"])
            await expect(self.page.locator(".actions")).to_be_in_viewport(ratio=1)
            await self.make(sensible_move(view), view)
            await hall.until(table, lambda later, seq=view["seq"]: later["seq"] > seq)
            await require_no_sideways_scrolling(self.page)
            await expect(self.page.locator(".narration")).not_to_contain_text("another device")
        return view


class Thumb(Player):
    """Taps the cards themselves wherever it can."""

    async def press(self, target):
        await target.tap()

    async def select(self, card):
        await self._tap_corner(held(self.page, card))

    async def take_deep(self, depth):
        await self._tap_corner(self.page.locator(".pile .card").nth(-depth))

    async def act(self, verb, move):
        page = self.page
        places = {"draw": ".stock .card", "take": ".pile .card:last-child"}
        target = page.locator(places[verb]) if verb in places else choice(page, verb)
        if verb == "layoff":
            target = page.locator(".meld").nth(int(move.split()[-1]) - 1)
        await self._let_go()
        await target.tap(force=True)

    async def _tap_corner(self, card):
        await self._let_go()
        await card.tap(position={"x": 10, "y": 20}, force=True)

    async def _let_go(self):
        """The page takes two quick taps on one spot for a double tap, unless another click comes between."""
        await self.page.touchscreen.tap(150, 20)


class Keys(Player):
    """Has no pointer."""

    async def press(self, target):
        await expect(target).to_be_visible()
        await self._walk(target, "Tab")
        await self.page.keyboard.press("Enter")

    async def select(self, card):
        keyboard = self.page.keyboard
        if await self.page.locator(".hand :focus").count() == 0:
            await self._walk(self.page.locator('.hand [tabindex="0"]'), "Tab")
        cards = await self.page.locator(".hand .card").evaluate_all(
            "(cards) => cards.map((card) => [card.dataset.card, card === document.activeElement])"
        )
        ahead = [name for name, _ in cards].index(card) - [focused for _, focused in cards].index(True)
        for _ in range(abs(ahead)):
            await keyboard.press("ArrowRight" if ahead > 0 else "ArrowLeft")
        await keyboard.press("Space")

    async def take_deep(self, depth):
        await self.press(self.page.locator(".pile .card").nth(-depth))

    async def act(self, verb, move):
        if verb == "layoff":
            await self.press(self.page.locator(".meld").nth(int(move.split()[-1]) - 1))
        elif key := await choice(self.page, verb).get_attribute("aria-keyshortcuts"):
            await self.page.keyboard.press(key)
        else:
            await self.press(choice(self.page, verb))

    async def _walk(self, target, key):
        for _ in range(40):
            if await target.evaluate("(target) => target === document.activeElement"):
                return
            await self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {target}")


async def position(hall, rules, wanted, seats=("Ann", "Bo"), **more):
    """Plays on by the API until the seat to move has a view that is `wanted`. Returns its table, tokens and view."""
    while True:
        table, tokens = await hall.seated(rules, seats, **more)
        while (view := await hall.turn(table, tokens))["status"] != "ended":
            if wanted(view):
                return table, tokens, view
            await hall.move(table, tokens[view["seat"]], view["seq"], sensible_move(view))


async def sit_in(visit, table, tokens, view, device, **settings):
    page = await visit(f"/tables/{table}#{tokens[view['seat']]}", device, **settings)
    await shows(page, view["seq"])
    return page


async def next_entry(hall, view):
    """The entry that follows this view, once there is one."""
    await hall.until(view["id"], lambda later: later["seq"] > view["seq"])
    return (await hall.log(view["id"]))[view["seq"]]


def may(verb):
    return lambda view: any(move.startswith(verb) for move in view["legal"])
