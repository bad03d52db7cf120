"""One table, played through the services' own decisions, with no store, bus or clock."""

from functools import partial
from hashlib import sha256

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import Signer
from meldhall.log.shuffle import seat_commitment
from meldhall.rules import write_move
from meldhall.stream.command import Moment, Wake
from meldhall.stream.sealing import seal
from meldhall.table.commands import MakeMove, Open, OpenWithTerms, Reveal, Rule, Sit
from meldhall.table.decide import dealer, house, referee, scoring
from meldhall.table.events import Player
from meldhall.table.owed import owed

SIGNER = Signer(bytes(range(32)))
START = 1_700_000_000_000


def entropy(seat):
    return f"{seat + 1:02x}" * 32


class Felt:
    def __init__(self, rules="basic", seats=("Ann", "Bo"), options=None, seed=0, **settings):
        self.now = START
        self.outage_end = 0
        self.history = empty_history("t-felt")
        self.entries = []  # (entry, event, secret)
        self._deciders = {
            "dealer": partial(dealer.decide, lambda _: sha256(str(seed).encode()).digest()),
            "referee": referee.decide,
            "scoring": scoring.decide,
            "house": partial(house.decide, "salt"),
        }
        players = tuple(seat if isinstance(seat, Player) else Player(seat) for seat in seats)
        self.do((OpenWithTerms if "rated" in settings else Open)(rules, options or {}, players, **settings))

    @property
    def table(self):
        return self.history.state

    @property
    def mover(self):
        return self.table.match.to_move

    def do(self, command, settle=True):
        """The types of all the entries that follow from a command."""
        before = self.history.seq
        self._decide(command.role, command)
        return self.types_since(before) + (self.settle() if settle else [])

    def wake(self, role):
        before = self.history.seq
        self._decide(role, Wake())
        return self.types_since(before)

    def settle(self):
        """Let every service do what is due."""
        before = self.history.seq
        while (debt := owed(self.table)) and (debt.due or 0) <= self.now:
            assert self.wake(debt.role), f"the {debt.role} owes something and does nothing"
        return self.types_since(before)

    def wait(self, seconds):
        self.now += round(seconds * 1000)
        return self.settle()

    def outage(self, seconds):
        self.now += round(seconds * 1000)
        self.outage_end = self.now

    def sit(self, seat):
        return self.do(Sit(seat, seat_commitment(self.table.id, seat, entropy(seat))))

    def reveal(self, seat):
        return self.do(Reveal(seat, entropy(seat)))

    def dealt(self):
        people = [seat for seat, player in enumerate(self.table.opened.seats) if not player.bot]
        for step in (self.sit, self.reveal):
            for seat in people:
                step(seat)
        return self

    def move(self, move, seat=None, **more):
        return self.do(MakeMove(self.mover if seat is None else seat, self.table.seq, move), **more)

    def legal(self):
        return [write_move(move) for move in self.table.match.legal(self.mover)]

    def take_a_turn(self):
        seat = self.mover
        return self.move("draw") + self.move(f"discard {self.table.match.shown(seat)[-1]}")

    def rule(self, ruling, **fields):
        return self.do(Rule(ruling(author="Dee", reason="A test", **fields)))

    def types_since(self, seq):
        return [entry.type for entry, _, _ in self.entries[seq:]]

    def append(self, event, secret=None):
        entry = seal(event, "t-felt", self.history.seq + 1, self.now, self.history.hash, SIGNER)
        self.history = self.history.then(entry, secret)  # from the entry's bytes, as a replay would
        self.entries.append((entry, event, secret))

    def _decide(self, role, command):
        decision = self._deciders[role](self.table, command, Moment("t-felt", self.now, self.outage_end))
        for number, event in enumerate(decision.events):
            self.append(event, None if number else decision.secret)
        for order in decision.orders:
            if order.role == "referee":
                self._decide(order.role, order.command)
