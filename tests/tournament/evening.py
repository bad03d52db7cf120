"""A tournament run through the services' own decisions, with no store, bus or clock."""

from functools import partial
from hashlib import sha256

import pytest

from meldhall.catalogue.stream_types import empty_history
from meldhall.log.canonical import jcs
from meldhall.log.entry import write_entry
from meldhall.stream.command import Moment, Wake
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import seal
from meldhall.table.commands import Sit
from meldhall.table.decide import dealer, house, referee, scoring
from meldhall.tournament import commands, events
from meldhall.tournament.decide import director
from meldhall.tournament.decide.ruling_timing import RulingWithTables, ruling_to_check
from meldhall.tournament.decide.scheduled import WakeWithTables
from meldhall.tournament.plan import Applicant, Plan, Settings
from meldhall.tournament.preconditions import require_fitting
from meldhall.tournament.standings import standings
from meldhall.tournament.stream_type import named_tables
from meldhall.tournament.views.crosstable import crosstable
from tests.table.exporting import secret_released
from tests.table.felt import SIGNER, START

STREAM = "e-evening"
DECIDERS = {
    "dealer": partial(dealer.decide, lambda table: sha256(table.encode()).digest()),
    "referee": referee.decide,
    "scoring": scoring.decide,
    "house": partial(house.decide, "salt"),
    "director": director.decide,
}


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)


class Evening:
    """Players 1 to n are seeded in that order. Without `tables` none opens, and `report` makes results up."""

    def __init__(self, players=4, format="swiss", *, tables=False, bot=None, settings=None, **plan):
        self.now = START
        self.histories = {}
        self.entries = {}  # by stream: (entry, event, secret)
        self.losing = False  # orders to tables are lost
        self.damaged = set()  # tables that the director cannot replay
        self._has_tables = tables
        plan = {"name": "Club night", "rules": "basic", "options": {"max_hands": 1}} | plan
        self.do(commands.Create(Plan(format=format, **plan), settings or Settings()))
        if players:
            self.do(commands.Enter(tuple(Applicant(f"Player {n}", bot=bot) for n in range(1, players + 1))))

    @property
    def state(self):
        return self.histories[STREAM].state

    @property
    def pairs(self):
        """The players at each table of the last round that started."""
        return [fixture.players for fixture in self.state.rounds[-1].fixtures]

    @property
    def rows(self):
        """The standings by player, best first."""
        return {row.player: row for row in crosstable(self.state, standings(self.state)).rows}

    def table(self, number):
        return self.histories[self.table_id(number)].state

    def table_id(self, number, round_=0):
        return self.state.rounds[round_ - 1].fixtures[number - 1].table

    def do(self, command, stream=STREAM):
        """The types of the tournament's entries that follow from a command."""
        before = len(self.entries.get(STREAM, ()))
        self._decide(command.role, stream, command)
        self.settle()
        return [entry.type for entry, _, _ in self.entries[STREAM][before:]]

    def record(self, event):
        return self.do(commands.RecordEvent(event))

    def rule(self, ruling, **fields):
        return self.record(ruling(**{"author": "Dee", "reason": "A test"} | fields))

    def enter(self, name, rating=None):
        self.do(commands.Enter((Applicant(name, rating),)))
        return len(self.state.contestants)

    def attend(self, *players, present=True):
        return self.do(commands.Attend(players, present))

    def pair(self):
        self.record(events.PairingAsked(len(self.state.rounds) + 1))
        return self.state.offer.pairing

    def start(self):
        return self.do(commands.Start(len(self.state.rounds) + 1))

    def start_as(self, *tables, byes=()):
        self.append(events.Paired(len(self.state.rounds) + 1, events.Pairing(tables, byes)))
        self.start()

    def sit(self, number, seats=None):
        for seat in seats or self.table(number).absent:
            self.do(Sit(seat), self.table_id(number))

    def report(self, number, places, totals=None, absent=()):
        totals = totals or (0,) * len(places)
        self.append(events.ResultRecorded(self.table_id(number), 9, "0" * 64, totals, places, absent))

    def finish(self, merit=lambda player: -player):
        """End the round's tables; the player with more merit is placed higher."""
        for fixture in self.state.unfinished:
            merits = [merit(player) for player in fixture.players]
            self.report(fixture.number, tuple(1 + sum(other > own for other in merits) for own in merits))

    def append(self, event):
        require_fitting(self.state, event)
        self._append(STREAM, event, None)
        self.settle()

    def wait(self, seconds):
        self.now += round(seconds * 1000)
        self.settle()

    def settle(self):
        """Let every service do what is due, until nothing more happens."""
        while True:
            heads = [history.seq for history in self.histories.values()]
            for stream, history in list(self.histories.items()):
                debt = history.stream_type.owed(history.state)
                if debt and ((debt.due or 0) <= self.now or stream == STREAM):
                    self._decide(debt.role, stream, Wake())
            if heads == [history.seq for history in self.histories.values()]:
                return

    def lines(self, stream):
        """One stream as it is exported."""
        state = self.histories[stream].state
        return [
            write_entry(entry)[:-1] + (b',"secret":' + jcs(secret) if shown else b"") + b"}\n"
            for entry, event, secret in self.entries[stream]
            for shown in [secret and secret_released(event, state)]
        ]

    def log(self):
        return {stream: self.lines(stream) for stream in (STREAM, *named_tables(self.state))}

    def _decide(self, role, stream, command):
        if (isinstance(command, Wake) or ruling_to_check(command)) and role == "director" and self._has_tables:
            tables = {
                each.table: self.histories.get(each.table, empty_history(each.table)) for each in self.state.unfinished
            }
            tables = {table: history for table, history in tables.items() if table not in self.damaged}
            command = (
                RulingWithTables(ruling_to_check(command), tables)
                if ruling_to_check(command)
                else WakeWithTables(tables)
            )
        state = self.histories[stream].state if stream in self.histories else None
        decision = DECIDERS[role](state, command, Moment(stream, self.now))
        for number, event in enumerate(decision.events):
            self._append(stream, event, None if number else decision.secret)
        for order in decision.orders if self._has_tables and not (self.losing and role == "director") else ():
            try:
                self._decide(order.role, order.stream, order.command)
            except Refusal:
                assert role == "director"  # it does not wait for answers

    def _append(self, stream, event, secret):
        history = self.histories.get(stream, empty_history(stream))
        entry = seal(event, stream, history.seq + 1, self.now, history.hash, SIGNER)
        self.histories[stream] = history.then(entry, secret)  # from the entry's bytes, as a replay would
        self.entries.setdefault(stream, []).append((entry, event, secret))
