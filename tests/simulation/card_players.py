"""A simulated tournament whose players arrive, keep score, report and disagree, while the director hurries it on."""

import asyncio

from meldhall.stream.command import command_id, order
from meldhall.table.events import Clock, Waits
from meldhall.tournament import commands
from meldhall.tournament.plan import Applicant, Deadline, Plan, Settings
from tests.simulation.clients import Clients
from tests.simulation.people import TURN, Onlooker, People

CUP = "league"


class CardPlayers(People):
    def __init__(self, world, tasks):
        super().__init__(world, tasks)
        self._speakers = Clients(world)  # apart, since saying the same twice is answered and not stored
        self._seatings = {}

    def arrive(self):
        self._start(self._organise())

    async def violations(self, logs):
        """What was answered had been stored, whoever spoke at the same moment, and no table has two results."""
        log, found = logs[CUP], []
        for asked in self._speakers.asked:
            command = asked.order.command
            if asked.refusal or not isinstance(command, commands.GiveResult):
                continue
            card = log.points[asked.seq].state.numbered(command.round, command.table).scorecard
            kept = [each.outcome for each in card.standing if each.player == command.player]
            if command.totals not in [outcome.totals for outcome in (*kept, *(s.outcome for s in card.settled))]:
                found.append(f"answered, but not kept: {asked}")
        for fixture in (each for round_ in log.last.state.rounds for each in round_.fixtures):
            if len(fixture.scorecard.settled) + bool(fixture.recorded) != 1 or fixture.online != (
                fixture.table in logs
            ):
                found.append(f"not one result, or a table that nobody opened: {fixture}")
        return found

    async def _say(self, command):
        self._orders += 1
        return await self._speakers.ask(order(CUP, command, command_id(self._orders)))

    async def _organise(self):
        plan = Plan(
            name="League",
            format="swiss",
            rules="500",
            options={"max_hands": 1, "max_turns": 2},
            rounds=2,
            clock=Clock(TURN),
            waits=Waits(TURN, TURN),
            play=self._random.choice(("cards", "either", "either")),
            deadline=Deadline(7, "attendance"),
        )
        await self._ask(CUP, commands.Create(plan, Settings(auto_start=True, auto_close=True)))
        self._start(self.clients.follow(CUP, Onlooker(), self._look))
        await self._ask(CUP, commands.Enter(tuple(Applicant(f"P{n}") for n in range(6))))
        await self._ask(CUP, commands.Start(1))

    def _look(self, frame):
        for entry in frame["entries"]:
            data = entry["data"]
            if entry["type"] == "round_started":
                self._seatings |= {seating["table"]: seating["players"] for seating in data["tables"]}
                self._start(self._round(data["round"], [seating["players"] for seating in data["tables"]]))
            elif entry["type"] == "table_opened":
                self._gather(data["table"], [None] * len(self._seatings[data["table"]]), may_sleep=True)

    async def _round(self, number, tables):
        places = [{"round": number, "table": table} for table in range(1, len(tables) + 1)]
        await asyncio.gather(*map(self._meet, places, tables))
        await self._say(commands.MoveDeadline(number, None, "Dee"))
        await asyncio.gather(*(self._say(commands.GiveResult(totals=(20, 10), **at)) for at in places))

    async def _meet(self, at, players):
        random = self._random
        await asyncio.sleep(random.uniform(0, 3))
        match random.choice(("online", "apart", "together", "in turn")):
            case "online":
                await asyncio.gather(*(self._say(commands.Arrive(player=p, here=True, **at)) for p in players))
            case "apart":
                await self._say(commands.Arrive(player=players[0], here=True, **at))
                await self._say(commands.Arrive(player=players[0], here=False, **at))
            case "together":
                reports = [commands.GiveResult(player=p, totals=(random.choice((5, 50)), 30), **at) for p in players]
                await asyncio.gather(*map(self._say, reports))
            case "in turn":
                await asyncio.gather(
                    *(self._say(commands.NoteHand(player=p, hand=1, points=(5, 30), **at)) for p in players)
                )
                if seq := await self._say(commands.GiveResult(player=players[0], totals=(5, 30), **at)):
                    agrees = random.random() < 0.5
                    await self._say(commands.AnswerReport(player=players[1], report=seq, agrees=agrees, **at))
