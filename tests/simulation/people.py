"""The players, watchers and officials of a simulated run. Some are prompt, some clumsy, and some fall asleep."""

import asyncio
from contextvars import Context

from meldhall.log.shuffle import seat_commitment
from meldhall.rules import GAMES
from meldhall.stream.command import command_id, order
from meldhall.table import events as at_table
from meldhall.table.commands import Open, Reveal, Rule, move_order
from meldhall.table.events import Clock, Pace, Player, Waits
from meldhall.tournament import commands, events
from meldhall.tournament.plan import Applicant, Plan, Settings
from meldhall_services.gateway.feeds.audience import Viewer
from meldhall_services.gateway.routes.tables.seats import TableViewer
from tests.simulation.clients import Clients
from tests.simulation.signers import Signer

TURN = 5  # seconds, to move, to sit and to reveal: shorter than a long outage
GROUNDS = {"author": "Dee", "reason": "A dispute"}


class Onlooker(Viewer):
    """Follows a tournament by its entries alone."""

    def is_over(self, tournament):
        return tournament.closed is not None


class People:
    def __init__(self, world, tasks):
        self._random = world.random
        self._tasks = tasks
        self._orders = 0
        self.clients = Clients(world)
        self.prompt = set()  # the (table, seat) of each player who never keeps anyone waiting

    def arrive(self):
        if self._random.random() < 0.25:
            self._start(self._direct("cup"))
        else:
            for number in range(self._random.randint(1, 2)):
                self._start(self._host(f"t{number}"))

    def _start(self, coroutine):
        """Outside the gateway whose frame may have led to this, and so surviving it."""
        self._tasks.create_task(coroutine, context=Context())

    async def _ask(self, stream, command):
        self._orders += 1
        return await self.clients.ask(order(stream, command, command_id(self._orders)))

    def _game(self, hands):
        random = self._random
        rules = random.choice(("basic", "basic", "500", "gin", "vegas", "indian"))
        return rules, {"max_hands": random.randint(1, hands), "max_turns": random.randint(2, 6)}

    async def _host(self, table):
        random = self._random
        rules, options = self._game(hands=2)
        count = min(random.choice((2, 2, 3)), GAMES[rules].max_players)
        if rules == "basic" and random.random() < 0.2:
            count, options = 6, {"max_hands": 1, "max_turns": 18}  # long enough to run through the stock
        seats = tuple(Player(f"P{seat}", bot=random.choice((None, None, "random"))) for seat in range(count))
        clock = random.choice((None, Clock(TURN), Clock(TURN - 1, 1)))
        pace = random.choice((Pace(), Pace(200, 500)))
        await self._ask(table, Open(rules, options, seats, clock, pace, Waits(TURN, TURN)))
        self._gather(table, [seat.bot for seat in seats], may_sleep=clock is not None)
        if random.random() < 0.4:
            await self._rule(table, count)

    def _gather(self, table, bots, may_sleep):
        self._start(self.clients.follow(table, TableViewer(), fickle=True))
        for seat, bot in enumerate(bots):
            if not bot:
                self._start(self._play(table, seat, may_sleep and self._random.random() < 0.1))

    async def _play(self, table, seat, sleepy):
        """A sleepy player misses one of the things asked of them, which the clock must then settle."""
        random, views, moved = self._random, [], asyncio.Event()
        misses = random.randrange(5) if sleepy else None
        if not sleepy:
            self.prompt.add((table, seat))

        def look(frame):
            if frame["view"]:
                views.append(frame["view"])
                moved.set()

        self._start(self.clients.follow(table, TableViewer(seat), look))
        entropy, turns, revealed = random.randbytes(32).hex(), 1, False
        signer = Signer(table, seat, entropy)
        await moved.wait()
        if misses != 0:
            self._start(self._ask(table, signer.sit(seat_commitment(table, seat, entropy))))
        while (view := views[-1])["status"] != "ended":
            moved.clear()
            if view["stage"] == "reveal" and seat in view["awaited"] and not revealed:
                revealed = True
                if misses != 1:  # the deal may be in the feed long before a dealer that then failed can answer
                    self._start(self._ask(table, Reveal(seat, entropy)))
            elif view["legal"] and (turns := turns + 1) != misses:
                await asyncio.sleep(random.uniform(0, 0.4))
                await self._move(table, signer, view)
            await moved.wait()

    async def _move(self, table, signer, view):
        """Now and then with a double tap, another move from a second device, or one that the rules refuse."""
        random, legal = self._random, view["legal"]
        moves = ["draw" if "draw" in legal and random.random() < 0.8 else random.choice(legal)]
        if random.random() < 0.2:
            moves.append(random.choice((moves[0], random.choice(legal), "discard X")))
        await asyncio.gather(*(self.clients.ask(move_order(table, each)) for each in signer.commands(view, moves)))

    async def _rule(self, table, seats):
        random = self._random
        await asyncio.sleep(random.uniform(0, 5))
        ruling = random.choice(
            (
                at_table.Paused(**GROUNDS),
                at_table.Paused(**GROUNDS),
                at_table.TimeAdded(seconds=1, **GROUNDS),
                at_table.HandVoided(hand=1, **GROUNDS),
                at_table.Forfeited(seat=random.randrange(seats), **GROUNDS),
                at_table.LastHandCalled(**GROUNDS),
            )
        )
        if await self._ask(table, Rule(ruling)) and isinstance(ruling, at_table.Paused):
            await asyncio.sleep(random.uniform(0, TURN + 1))
            await self._ask(table, Rule(at_table.Resumed(**GROUNDS)))

    async def _direct(self, cup):
        random = self._random
        rules, options = self._game(hands=1)
        form = random.choice(("swiss", "round-robin", "knockout"))
        field = [Applicant(f"P{n}", bot=random.choice((None, "random"))) for n in range(random.randint(3, 4))]
        plan = Plan(
            name="Cup",
            format=form,
            rules=rules if form != "knockout" else "500",
            options=options | {"max_turns": 2},
            rounds=2 if form == "swiss" else None,
            clock=Clock(TURN),
            waits=Waits(TURN, TURN),
        )
        tables = []

        def look(frame):
            for entry in frame["entries"]:
                for seating in entry["data"]["tables"] if entry["type"] == "round_started" else ():
                    tables.append(seating)
                    self._gather(seating["table"], [field[p - 1].bot for p in seating["players"]], may_sleep=True)

        await self._ask(cup, commands.Create(plan, Settings(auto_start=True, auto_close=True)))
        self._start(self.clients.follow(cup, Onlooker(), look))
        await self._ask(cup, commands.Enter(tuple(field)))
        await self._ask(cup, commands.Start(1))
        for _ in range(random.randint(0, 2)):
            await asyncio.sleep(random.uniform(0, 2))
            if tables:
                await self._order(cup, tables[-1])

    async def _order(self, cup, seating):
        random, table, player = self._random, seating["table"], seating["players"][0]
        ruling = random.choice(
            (
                events.PauseOrdered(**GROUNDS),
                events.PauseOrdered(**GROUNDS),
                events.TimeGranted(seconds=1, **GROUNDS),
                events.VoidOrdered(table=table, hand=1, **GROUNDS),
                events.ForfeitOrdered(table=table, player=player, **GROUNDS),
                events.Penalised(player=player, half_points=1, **GROUNDS),
            )
        )
        if await self._ask(cup, commands.RecordEvent(ruling)) and isinstance(ruling, events.PauseOrdered):
            await asyncio.sleep(random.uniform(0, 2))
            await self._ask(cup, commands.RecordEvent(events.ResumeOrdered(**GROUNDS)))
