"""`python -m tests.release.make_format FOLDER` has the real workers write every type of event, and keeps the result.

Run it once for a new format, when that is released. It makes a log and a record of each scene below, and a store of
each kind that holds them all. Keys, ids and deals are the same in every run.
"""

import asyncio
import json
import subprocess
import sys
from hashlib import sha256
from itertools import count
from pathlib import Path

from infra.postgres import Postgres
from infra.scratch import scratch_folder
from meldhall.audit import verify
from meldhall.bots import strategy
from meldhall.reading.export import export_log
from meldhall.reading.records import export_record
from meldhall.record import write_record
from meldhall.stream.command import command_id, order
from meldhall.system.clocks import wall_clock
from meldhall.table.commands import Open, Rule, Sit
from meldhall.table.events import Annulled, Clock, Player, Waits
from meldhall.table.stream_type import TABLE
from meldhall.tournament import commands, events
from meldhall.tournament.plan import Applicant, Plan
from meldhall_services.cli.operate.backup import backup, restore
from meldhall_services.cli.play.own_bots import OwnBots
from meldhall_services.gateway.routes.tables.seats import SEAT
from meldhall_services.gateway.tokens import Claim, Tokens
from meldhall_services.runtime.keys import FILES, load_keys, restore_keys
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import Node, connected
from meldhall_services.runtime.workers import ROLES
from tests.audit.forged_results import mixed_week
from tests.hall import eventually

GREEDY = strategy("greedy")
ANN, BO, ZOE, BOT = Player("Ann"), Player("Bo"), Player("Zoë"), Player("Bot", bot="greedy")
GAMES = {  # with the moves that greedy play might never make
    "basic": (Open("basic", {"max_hands": 1}, (ANN, ZOE, BOT)), ["take", "layoff"]),
    "500": (Open("500", {"max_hands": 1}, (ANN, BO)), []),
    "vegas": (Open("vegas", {"max_hands": 2}, (ANN, ZOE, BOT)), ["fold", "raise"]),
    "gin": (Open("gin", {"max_hands": 2}, (ANN, BO)), ["pass"]),
    "indian": (Open("indian", {"max_hands": 1}, (ANN, BO, ZOE)), ["drop"]),
}


class Studio:
    """Commands for the workers, on a clock that moves only when it is told to."""

    def __init__(self):
        self.now = wall_clock()
        self.node = None
        self._numbers = count()

    async def ask(self, stream, *asked):
        for command in asked:
            self.now += 1
            await self.node.backend.caller.ask(order(stream, command, command_id(stream, next(self._numbers))))
        return stream

    async def state(self, stream):
        return (await self.node.backend.histories.current(stream)).state

    async def log(self, stream):
        backend = self.node.backend
        history = await backend.histories.current(stream)
        return b"".join([chunk async for chunk in export_log(backend.store, backend.histories, history)])

    async def has(self, stream, type, times=1):
        return (await self.log(stream)).count(f'"type":"{type}"'.encode()) >= times

    async def until(self, stream, type, times=1):
        await eventually(lambda: self.has(stream, type, times))

    async def wait(self, seconds, stream, type):
        """More than two seconds at once are an outage."""
        self.now += seconds * 1000
        self.node.sender.probe(dict.fromkeys(self.node.sender.queues(), 0))
        await self.until(stream, type)

    async def play(self, table, until="match_ended", choose=GREEDY):
        """The people sit, reveal and move, until the log has an entry of that type."""
        await self.until(table, "opened")
        seats = (await self.state(table)).opened.seats
        guests = OwnBots(self.node, table, {seat: choose for seat, player in enumerate(seats) if not player.bot})

        async def step():
            history = await self.node.backend.histories.current(table)
            if await self.has(table, until):
                return True
            self.now += 1
            return await guests.look(history)

        await eventually(step)
        return table


def eager(verbs):
    """Makes each of these moves once, as soon as it may, and is otherwise greedy."""
    left = list(verbs)

    def choose(turn):
        if verb := next(filter(turn.moves, left), None):
            left.remove(verb)
            return turn.moves(verb)[0]
        return GREEDY(turn)

    return choose


async def clocks(studio):
    """A reshuffle, an outage, a time-out and resignations."""
    seats = tuple(map(Player, ["Ann", "Bo", "Cy", "Di", "Ed"]))
    table = await studio.ask("t-clocks", Open("basic", {"max_hands": 1}, seats, Clock(turn=1)))
    await studio.play(table, "reshuffled", lambda turn: (turn.moves("draw") or turn.moves("discard"))[0])
    await studio.wait(3, table, "clock_restarted")
    await studio.wait(1, table, "timed_out")
    return await studio.play(table, choose=lambda turn: "resign")


async def abandoned(studio):
    table = await studio.ask("t-abandoned", Open("gin", {"max_hands": 1}, (ANN, BO), waits=Waits(idle=1)))
    await studio.play(table, "dealt")
    await studio.wait(1, table, "abandoned")
    await studio.until(table, "match_ended")
    return table


async def tournament(studio):
    """One Swiss round with every ruling, and the semi-finals, after which it is cut short."""
    stream, options = "e-club-night", {"max_hands": 2}

    async def record(*recorded):
        await studio.ask(stream, *map(commands.RecordEvent, recorded))

    async def rule(ruling, **fields):
        await record(ruling(author="Dee Rector", reason="For the record", **fields))

    async def in_play():
        return (await studio.state(stream)).unfinished

    plan = Plan(
        name="Club night",
        format="swiss",
        rules="vegas",
        options=options,
        rounds=1,
        cut=4,
        check_in=True,
        waits=Waits(1),
    )
    entrants = [Applicant(name, 1900 - 50 * n) for n, name in enumerate(["Ann", "Bo", "Zoë", "Di", "Ed", "Flo"])]
    await studio.ask(stream, commands.Create(plan), commands.Enter((*entrants, Applicant("Bot", bot="greedy"))))
    await studio.ask(stream, commands.Configure({"joining": True}), commands.Join("Hal"))
    await studio.ask(stream, commands.Attend((1, 2, 3, 4, 5, 6), present=True))
    await record(events.ByeGranted(1, 1, 1), events.ByeCancelled(1, 1), events.ByeGranted(8, 1, 1))
    await record(events.PairingAsked(1), events.Swapped(1, (4, 5)))
    await studio.ask(stream, commands.Start(1))

    troubled, annulled, missed = await in_play()
    for fixture in troubled, annulled:
        await studio.play(fixture.table, "dealt")
    await studio.ask(missed.table, Sit(0))
    await studio.wait(1, stream, "result_recorded")

    table, player = troubled.table, troubled.players[0]
    for ruling, fields, shown in [
        (events.PauseOrdered, {"table": table}, "paused"),
        (events.ResumeOrdered, {"table": table}, "resumed"),
        (events.TimeGranted, {"seconds": 30, "player": player}, "time_added"),
        (events.VoidOrdered, {"table": table, "hand": 1}, "hand_voided"),
        (events.LinkReissued, {"player": player}, "link_replaced"),
        (events.ForfeitOrdered, {"table": table, "player": player}, "forfeited"),
    ]:
        await rule(ruling, **fields)
        await studio.until(table, shown)
    await studio.play(table)
    await studio.until(stream, "result_recorded", 2)

    await studio.ask(annulled.table, Rule(Annulled(author="operator", reason="The store was restored from a backup")))
    await studio.until(stream, "table_reopened")
    [again] = await in_play()
    await studio.play(again.table, "dealt")
    await rule(events.TimeCalled, round=1)
    await studio.until(again.table, "last_hand_called")
    await studio.play(again.table)
    await studio.until(stream, "round_ended")

    await rule(events.ResultCorrected, table=again.table, places=(1, 1), totals=(1000, 1000))
    await rule(events.Penalised, player=player, half_points=1)
    await rule(events.Disqualified, player=player)
    await rule(events.Reinstated, player=player)
    await studio.ask(stream, commands.Attend((player,), present=False), commands.Start(2))
    for fixture in await in_play():
        await studio.play(fixture.table)
    await studio.until(stream, "round_ended", 2)
    await rule(events.CutShort)
    return await studio.ask(stream, commands.Close())


async def unfinished(studio):
    """A hand in play, which a later program must show to its players and play on."""
    table = await studio.play(await studio.ask("t-unfinished", Open("gin", {"max_hands": 2}, (ANN, BO))), "drew")
    keys, match = studio.node.keys, (await studio.state(table)).match
    tokens = [Tokens(keys.token_secret, keys.operator_token).issue(Claim(SEAT, table, seat)) for seat in (0, 1)]
    return {"id": table, "tokens": tokens, "hands": [match.shown(seat) for seat in (0, 1)]}


async def play_all(installation):
    """The text files, by name."""
    studio, keys, streams, files, logs = Studio(), load_keys(installation.home), {}, {}, {}
    async with (
        connected(installation) as (store, bus),
        Node(store, bus, keys, ROLES, now=lambda: studio.now, draw_secret=keys.derive) as studio.node,
    ):
        for name, (opening, verbs) in GAMES.items():
            streams[name] = await studio.play(await studio.ask(f"t-{name}", opening), choose=eager(verbs))
        for scene in abandoned, tournament, clocks:
            streams[scene.__name__] = await scene(studio)
        left = await unfinished(studio)
        for name, stream in streams.items():
            files[f"{name}.jsonl"] = log = await studio.log(stream)
            report = verify(log, keys=[keys.signer.key])
            logs[name] = {"id": stream, "verdict": report.verdict, "entries": report.entries, "hands": report.hands}
            if (history := await studio.node.backend.histories.current(stream)).stream_type is TABLE:
                files[f"{name}.rummy"] = write_record(await export_record(store, history)).encode()
    expected = {"key": keys.signer.key, "at": studio.now, "unfinished": left, "logs": logs}
    return files | {"expected.json": json.dumps(expected, indent=2).encode() + b"\n"}


def dump(postgres):
    """As SQL that needs no psql and suits older servers too."""
    sql = subprocess.check_output([postgres.bin / "pg_dump", "--no-owner", "--rows-per-insert=1000", postgres.url])
    passed_over = b"--", b"\\", b"\n", b"SET transaction_timeout"
    return b"".join(line for line in sql.splitlines(keepends=True) if not line.startswith(passed_over))


def require_new(folder):
    if folder.exists():
        sys.exit(f"{folder} is there already, and what a release has stored is never made again")


def make(folder):
    require_new(folder)
    installation, file = Installation(folder / "home"), folder / "meldhall.backup"
    restore_keys(installation.home, {name: sha256(name.encode()).hexdigest() for name in FILES})
    for name, content in asyncio.run(play_all(installation)).items():
        (folder / name).write_bytes(content)
    (folder / "week.jsonl").write_bytes(mixed_week())
    asyncio.run(backup(installation, str(file)))
    for journal in installation.home.glob("*.sqlite-*"):  # empty, and left by the backup's reading
        journal.unlink()
    with scratch_folder() as scratch, Postgres(scratch / "postgres") as postgres:
        asyncio.run(restore(Installation(scratch / "home", postgres.url), str(file)))
        (folder / "postgres.sql").write_bytes(dump(postgres))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    make(Path(sys.argv[1]))
