"""Looking for hidden cards in all that a server will say of a table."""

import json
import re
from collections import defaultdict

import msgspec

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.shuffle import earlier_link
from meldhall.rules import parse_move
from meldhall.rules.plays import Declared, Knocked, Staked
from meldhall.stream.history import entries_in
from meldhall.stream.refusal import Refusal
from meldhall.table.commentary import commentary
from tests.gateway.probing import Call, questions
from tests.hall import eventually

_CARD = r"(?<![\w%+/=.#-])(?:[A2-9TJQK][cdhs]|X)(?![\w%+/=-])"
GROUP = re.compile(rf'(?:"(\w+)":[\["]*)?({_CARD}(?:(?:","|, | ){_CARD})*)')  # cards in a row, with their JSON key


def groups_in(text):
    return {(key, tuple(re.findall(_CARD, cards))) for key, cards in GROUP.findall(text)}


class Truth:
    """What each asker may know at each seq, worked out from the stored secrets without the rule under test."""

    def __init__(self, table):
        self.history = empty_history(table)
        self.points = {}  # by seq, while a hand is unscored: the cards that all know, each seat's, and the stock
        self._open, self._held = set(), {}
        self._outs = defaultdict(set)  # by hand

    async def catch_up(self, store):
        stream = self.history.stream
        for entry, secret in entries_in((await store.read({stream: self.history.seq}, 10_000)).get(stream, ())):
            self.history = self.history.then(entry, secret)
            if entry.type == "dealt":
                self._open, self._held = set(self._turned_up(secret)), {}
            if self.table.match.hands > self.scored:
                self._note(entry.seq)

    @property
    def table(self):
        return self.history.state

    @property
    def scored(self):
        return self.table.scored.hand if self.table.scored else 0

    @property
    def outs_of_scored_hands(self):
        """A broadcast may air these during the next hand, and no other route has shown them before."""
        return set().union(*(groups for hand, groups in self._outs.items() if hand <= self.scored))

    @property
    def hidden_links(self):
        """The root, and the link of each hand that has not been scored."""
        unscored = self.table.match.game.max_hands - self.scored
        return [earlier_link(self.table.root, steps) for steps in range(max(unscored, 1))]

    def _turned_up(self, secret):
        match = self.table.match
        layout = match.layout(match.hand.dealer)
        return [secret["cards"][index] for index in (layout.up, layout.wild) if index is not None]

    def _note(self, seq):
        hand, plays = self.table.match.hand, self.table.plays
        shown = [*getattr(hand, "melds", ()), hand.pile]
        shown += [group for play in plays if isinstance(play, Knocked) for group in (*play.melds, [play.card])]
        shown += [group for play in plays if isinstance(play, Declared) for group in (*play.groups, [play.card])]
        self._open = self._open.union(*shown)
        if self.table.opened.rules != "vegas" or sum(isinstance(play, Staked) for play in plays) == len(hand.seats):
            self._held = {seat: self._held.get(seat, set()) | set(cards) for seat, cards in enumerate(hand.held)}
        self.points[seq] = self._open, self._held, hand.stock
        if said := commentary(self.table, with_engine=False):
            self._outs[self.table.match.hands] |= groups_in(msgspec.json.encode(said).decode())


class Spy:
    """Asks everything about a table in every name, and notes the `leaks`.

    A row of cards under some key is judged when an asker first sees it, which tells an earlier hand's cards from this
    hand's. An answer that is the same as before the first deal, such as a page with examples, is passed over.
    """

    def __init__(self, hall, app, table, seats, others, regular, tournament=None):
        self.app, self.truth, self.leaks = app, Truth(table), []
        self._hall, self._seats, self._regular = hall, seats, regular
        self._ids = {"table": table, "tournament": tournament, **regular.path_parts}
        self._askers = {**dict(enumerate(seats)), "spectator": None, "operator": hall.operator, **others}
        self._askers |= {"account": regular.person.token}
        self._harmless = defaultdict(set)
        self._judged = set()
        self.answered, self.asked, self.shown_own = set(), set(), set()
        self._feeds = []

    def listen(self):
        """Feeds that stay open, which also see the points that pass between two moves."""
        for route, method, path, _ in questions(self.app, self._ids, {}):
            if route.endswith(("/socket", "/feed", "/broadcast")):
                calls = {asker: Call(self.app, method, path, token=token) for asker, token in self._askers.items()}
                self._feeds += [(asker, route, call) for asker, call in calls.items()]

    async def close(self):
        for _, _, call in self._feeds:
            await call.close()

    async def settle(self, holds=lambda table: table.stage in ("move", "deal", "ended")):
        async def look():
            await self.truth.catch_up(self._hall.node.store)
            return holds(self.truth.table)

        await eventually(look)
        return self.truth.table

    async def ask_everything(self):
        seq, table = self.truth.history.seq, self._ids["table"]
        await self._read_feeds(seq)
        values = {"at": [seq - 2], "hand": [2], "delay": [1], "player": [1], "after": [seq - 1]}
        log = "".join((await Call(self.app, "GET", f"/v1/tables/{table}/log").answer())[1:]).encode()
        for route, method, path, query in questions(self.app, self._ids, values):
            if query.startswith("after") and not route.endswith("{table}/feed"):
                continue  # the others have not got that far
            for asker, token in self._who_asks(method, route):
                call = Call(
                    self.app, method, path, query, token, log if route in ("/v1/replays", "/v1/analyses") else b"{}"
                )
                texts = await call.answer()
                self.asked.add((method, route))
                self.answered |= {(method, route)} if call.status < 300 else set()
                assert call.status < 500, (path, texts)
                self._judge(asker, f"{method} {route}?{query}", "\n".join(texts), seq)
        for seat, token in enumerate(self._seats):
            for move in self._refused_moves(seat):
                body = json.dumps({"after": seq, "move": move}).encode()
                call = Call(self.app, "POST", f"/v1/tables/{table}/moves", token=token, body=body)
                self._judge(seat, move, "\n".join(await call.answer()), seq)
                assert call.status == 409, call.texts
        assert (await self.settle(lambda table: True)).seq == seq

    def _who_asks(self, method, route):
        """Everyone about the table or its tournament, and about anything else one who is let in."""
        if "{table}" in route or "{tournament}" in route:
            return self._askers.items()
        if method == "GET" and route.startswith(("/v1/account", "/v1/seeks/")):
            return [("account", (self._regular.seek if "{seek}" in route else self._regular.person).token)]
        if "{club}" in route or "{season}" in route:
            return [("account", self._regular.club.member if route.endswith("/me") else self._hall.operator)] * (
                method == "GET"
            )
        return [("operator", self._hall.operator)]

    async def _read_feeds(self, seq):
        for asker, route, call in self._feeds:
            is_live = "{table}" in route and not route.endswith("/broadcast")
            if is_live:
                await call.until(lambda text: f'{{"seq":{seq},' in text)
            while call.texts:
                frame = re.search(r'\{"seq":(\d+),"entries"', text := call.texts.pop(0))
                self._judge(asker, f"the open {route}", text, int(frame[1]) if frame and is_live else seq)

    def _refused_moves(self, seat):
        """A refusal explains itself, and might do so with a card."""
        _, held, _ = self.truth.points.get(self.truth.history.seq, (None, {}, None))
        own = sorted(held.get(seat, ()))
        moves = ["draw", "take 9", "take 2", "knock", "bet 99999"]
        moves += [f"{verb} {own[0]}" for verb in ("discard", "layoff", "knock")] if own else []
        for move in moves + ([f"meld {' '.join(own[:3])}"] if own else []):
            try:
                self.truth.table.match.judge(seat, parse_move(move))
            except Refusal:
                yield move

    def _judge(self, asker, what, text, seq):
        theirs = [
            token for seat, token in enumerate(self._seats) if asker not in (seat, ("player", seat), seat or "account")
        ]
        if any(secret in text for secret in (*self.truth.hidden_links, *theirs)):
            self.leaks.append(f"{asker} at {seq}, {what}: a link or another's token")
        if (asker, text) in self._judged:
            return
        self._judged.add((asker, text))
        if not self.truth.table.match.hands:
            return
        groups = groups_in(text)
        if "/broadcast" in what:
            groups -= self.truth.outs_of_scored_hands
        groups -= self._harmless[asker]
        self._harmless[asker] |= groups
        if seq not in self.truth.points:
            return
        public, held, stock = self.truth.points[seq]
        for key, cards in groups:
            hidden = set(cards) - public
            if hidden - held.get(asker, set()) or (len(stock) > 4 and cards[:5] == stock[:5]):
                self.leaks.append(f"{asker} at {seq}, {what}: {key} {' '.join(cards)}")
            elif hidden:
                self.shown_own.add(asker)
