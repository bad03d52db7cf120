"""What must hold after every simulated run, judged from the store and from what each client was told."""

from collections import Counter, defaultdict
from itertools import pairwise

import msgspec

from meldhall.audit import verify
from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import read_entry
from meldhall.reading.export import export_log
from meldhall.reading.histories import Histories
from meldhall.reading.projection import projection
from meldhall.rules import parse_move
from meldhall.rules.plays import Play, bare
from meldhall.stream.command import Moment
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import MakeMove
from meldhall.table.decide import dealer, referee
from meldhall.table.stream_type import TABLE
from meldhall.tournament.decide import director

DECIDE = {
    "dealer": lambda *asked: dealer.decide(lambda _: bytes(32), *asked),
    "referee": referee.decide,
    "director": director.decide,
}


class Log:
    """A stream's rows, and its history after each: `points[seq]`."""

    def __init__(self, stream, rows):
        self.rows = rows
        self.entries = [read_entry(row.entry) for row in rows]
        self.points = [empty_history(stream)]
        for row in rows:
            self.points.append(self.points[-1].after([row]))
        self.last = self.points[-1]
        self.events = [self.last.stream_type.event(entry) for entry in self.entries]
        self.commands = defaultdict(list)
        for row in rows:
            self.commands[row.command].append(row.seq)


async def read_logs(store):
    found = await store.read(dict.fromkeys(await store.streams("", 1000), 0), 100_000)
    return {stream: Log(stream, rows) for stream, rows in found.items()}


def answered_is_stored_once(logs, clients):
    for asked in clients.asked:
        order, log = asked.order, logs[asked.order.stream]
        if asked.refusal:
            continue
        if asked.head_after < asked.seq:
            yield f"answered before it was stored: {asked}"
        elif log.commands[order.id] != [asked.seq]:
            yield f"answered, but stored at {log.commands[order.id]}: {asked}"
        elif isinstance(move := order.command, MakeMove):
            meant = log.points[asked.seq - 1].state.match.judge(move.seat, parse_move(move.move))
            if bare(log.events[asked.seq - 1]) != meant:
                yield f"answered, but stored as {log.events[asked.seq - 1]}: {asked}"


def refused_is_not_stored(logs, clients):
    for asked in clients.asked:
        stored = logs[asked.order.stream].commands[asked.order.id]
        # A ruling names no view, so a second copy of one that was refused may find that it now fits.
        if asked.refusal and stored and (isinstance(asked.order.command, MakeMove) or stored[0] <= asked.head_before):
            yield f"refused, but stored at {stored}: {asked}"


def refusals_were_right(logs, clients):
    """At some point between the sending and the answer, the log as it really was called for this refusal."""
    for asked in clients.asked:
        if asked.refusal == "no_hand" and asked.order.role == "director":
            continue  # that depends on a table's log, for which the tournament's gives no time
        points = logs[asked.order.stream].points[asked.head_before : asked.head_after + 1]
        if asked.refusal and asked.refusal not in (_refusal(asked.order, point) for point in points):
            yield f"refused wrongly: {asked}"


def _refusal(order, history):
    try:
        DECIDE[order.role](history.state, order.command, Moment(history.stream, history.at))
    except Refusal as refusal:
        return refusal.code


def nothing_is_played_unasked(logs, clients):
    """Each play at a person's seat is one that they were answered for, or the referee's after a time-out."""
    answered = {(asked.order.stream, asked.seq) for asked in clients.asked}
    for stream, log in logs.items():
        for seq, event in enumerate(log.events, 1):
            before = log.points[seq - 1].state
            by_a_person = isinstance(event, Play) and not before.opened.seats[event.seat].bot and not before.timed_out
            if by_a_person and (stream, seq) not in answered:
                yield f"played unasked: entry {seq} of {stream}"
        for command, seqs in log.commands.items():
            if command and len(seqs) > 1:
                yield f"one command stored twice: entries {seqs} of {stream}"


def everything_ended(logs):
    for stream, log in logs.items():
        if not log.last.stream_type.listing(log.last.state).ended:
            yield f"never ended: {stream} owes {log.last.stream_type.owed(log.last.state)} after {log.entries[-1].type}"


def watchers_saw_every_entry_in_order(logs, clients):
    for stream, seen in clients.seen:
        if stream not in logs or seen != [msgspec.json.decode(row.entry) for row in logs[stream].rows]:
            yield f"a watcher of {stream} saw {[entry['seq'] for entry in seen]}"


def no_prompt_player_ran_out_of_time(logs, prompt):
    for stream, log in logs.items():
        for entry, before in zip(log.entries, log.points, strict=False):
            match entry.type:
                case "timed_out" | "seating_closed":
                    late = before.state.awaited
                case "dealt" if before.state.stage == "reveal":
                    late = before.state.awaited
                case _:
                    late = ()
            if any((stream, seat) in prompt for seat in late):
                yield f"an outage cost a player their time: {entry.type} at entry {entry.seq} of {stream}"


def time_ran_at_its_own_speed(logs, world):
    """Whatever the wall clocks said, a turn that timed out had lasted for its time, or nearly: commits take a while."""
    for stream, log in logs.items():
        for entry, before in zip(log.entries, log.points, strict=False):
            if entry.type == "timed_out" and not world.rough:
                table = before.state
                lasted = (
                    world.database.stored_at[stream, entry.seq]
                    - world.database.stored_at[stream, turn_began(log, table)]
                )
                if lasted < table.opened.clock.turn - 2.5:
                    yield f"a turn timed out after {lasted:.2f} s: entry {entry.seq} of {stream}"


def turn_began(log, table):
    seq = table.seq
    while (earlier := log.points[seq - 1].state).match.to_move == table.match.to_move and earlier.stage == "move":
        seq -= 1
    return seq


async def logs_that_do_not_verify(logs, store, key):
    """A tournament's export holds its tables."""
    found = []
    for stream, log in logs.items():
        if log.last.stream_type is not TABLE or not log.last.state.opened.tournament:
            chunks = [chunk async for chunk in export_log(store, Histories(store, lambda: 0), log.last)]
            report = verify(b"".join(chunks), keys=[key])
            if report.verdict not in ("verified", "flagged"):
                found.append(f"the log of {stream} is {report.verdict}: {report.failure or report.gaps}")
    return found


def projections_are_true(logs, database):
    heads = database.db.execute(
        "SELECT stream, seq, hash, owed_by, due, summary FROM heads JOIN listings USING (stream)"
    )
    stored = {head[0]: head for head in heads}
    for stream, log in logs.items():
        true = projection(log.last)
        if stored.get(stream) != (stream, true.seq, true.hash, true.owed_by, true.due, true.listing.summary):
            yield f"the projection of {stream} is {stored.get(stream)}"
        listing = None
        for before, point in pairwise(log.points):
            listing = projection(point, before).listing or listing
            if point.stream_type is TABLE and listing != TABLE.listing(point.state):
                yield f"entry {point.seq} of {stream} changed its listing unnoticed"


def no_secret_crossed_the_broker(logs, broker):
    traffic = b"\n".join(broker.traffic)
    for stream, log in logs.items():
        for row in log.rows:
            for name, value in msgspec.json.decode(row.secret or "{}").items():
                if msgspec.json.encode(value) in traffic and len(value) > 13:
                    yield f"the {name} of entry {row.seq} of {stream} crossed the broker"


def kinds_of_entry(logs):
    tally = Counter(entry.type for log in logs.values() for entry in log.entries)
    tally["moves"] = sum(
        isinstance(e, Play) for log in logs.values() if log.last.stream_type is TABLE for e in log.events
    )
    plays = [event for log in logs.values() for event in log.events if isinstance(event, Play)]
    tally["signed moves"] = sum(bool(play.signed_move) for play in plays)
    tally["hand-overs"] = sum(bool(play.rekey) for play in plays)
    return tally
