"""Players and watchers on WebSockets, as a process of its own. It takes a plan as JSON and prints what it measured.

It shares the cores with the server, so it uses picows and reads only the fields that it needs.
"""

import asyncio
import gc
import json
import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from time import monotonic

import httpx
import msgspec
import picows
import uvloop

from meldhall.log.seat_keys import move_message
from meldhall.log.signatures import SigningKey
from tests.bench.usage import Usage, percentile

ENDLESS = {"target": 1_000_000}
GAMES = ("basic", "gin")


@dataclass
class Plan:
    url: str
    tables: int = 0
    seconds: float = 5
    think: float = 0  # mean seconds before each move
    warm_up: float = 2
    in_step: bool = False  # once seated, say so and wait for a line, so that two loads can begin together
    processes: dict = field(default_factory=dict)  # name to pid, to charge CPU to
    given: list = field(default_factory=list)  # (table, tokens) to play besides
    until_hand: int | None = None  # in place of `seconds`
    watchers: int = 0
    signed: bool = False  # whether the players at `tables` sit with keys
    one_hand: bool = False  # whether each of `tables` ends after one hand, and a new one takes its place
    whole: bool = False  # whether `tables` are ordinary matches of gin, played to their ends and not timed


class Arrangement(msgspec.Struct, gc=False):
    deadwood: list[str]


class View(msgspec.Struct, gc=False):
    status: str
    hand_number: int
    legal: list[str]
    arrangement: Arrangement | None


class SignersView(View, gc=False):
    id: str
    seat: int
    hash: str


class Message(msgspec.Struct, gc=False):
    """A frame or a problem."""

    seq: int = 0
    view: View | None = None
    status: int = 0


class SignersMessage(Message, gc=False):
    view: SignersView | None = None


class Tally:
    def __init__(self):
        self.last_hand, self.done = None, asyncio.Event()
        self.reset()

    def reset(self):
        self.answered, self.shed, self.refused = [], [], 0
        self.by_second = Counter()  # of the monotonic clock, which all processes share


read, read_to_sign = (msgspec.json.Decoder(shape).decode for shape in (Message, SignersMessage))
tally, random = Tally(), Random(1)


def choose(view):
    """Melds, lays off and knocks when it can, and throws an unmelded card: real hands, cheaply chosen."""
    legal = view.legal
    for move in legal:
        if move.startswith(("meld", "layoff", "knock")) or move == "draw":
            return move
    if view.arrangement.deadwood and (move := f"discard {random.choice(view.arrangement.deadwood)}") in legal:
        return move
    return legal[-1]


class Player(picows.WSListener):
    def __init__(self, token, think, after, key=None):
        self.hello, self.think, self.playing = {"token": token, "after": after}, think, False
        self.key, self.read = key, read_to_sign if key else read
        self.move = self.sent = None
        self.ended = asyncio.Event()

    def on_ws_connected(self, transport):
        self.transport = transport
        transport.send(picows.WSMsgType.TEXT, msgspec.json.encode(self.hello))

    def on_ws_frame(self, transport, frame):
        if frame.msg_type != picows.WSMsgType.TEXT:
            return
        message = self.read(frame.get_payload_as_memoryview())
        if message.status == 503:
            tally.shed.append(monotonic() - self.sent)
            self.sent = None
            asyncio.get_running_loop().call_later(0.5 + random.random(), self.send)
        elif message.status:
            tally.refused += 1
        elif self.sent and message.seq > self.move["after"]:
            tally.answered.append((now := monotonic()) - self.sent)
            tally.by_second[int(now)] += 1
            self.move = self.sent = None
        if message.view and message.view.hand_number == tally.last_hand:
            tally.done.set()
        elif message.view and message.view.status == "ended":
            self.ended.set()
        elif message.view and message.view.legal and not self.sent:
            self.move = {"after": message.seq, "move": choose(message.view)}
            if self.key:
                view = message.view
                signed = move_message(view.id, view.seat, message.seq, view.hash, self.move["move"])
                self.move["sig"] = self.key.sign_bytes(signed)
            if self.playing:
                self.go()

    def go(self):
        self.playing = True
        if self.think:
            asyncio.get_running_loop().call_later(self.think * (0.5 + random.random()), self.send)
        else:
            self.send()

    def send(self):
        if self.move and not self.sent:
            self.sent = monotonic()
            self.transport.send(picows.WSMsgType.TEXT, msgspec.json.encode(self.move))


class Watcher(picows.WSListener):
    def __init__(self, after, arrivals):
        self.after, self.arrivals = after, arrivals

    def on_ws_connected(self, transport):
        transport.send(picows.WSMsgType.TEXT, b'{"after":%d}' % self.after)

    def on_ws_frame(self, transport, frame):
        if frame.msg_type == picows.WSMsgType.TEXT:
            seq = int(bytes(frame.get_payload_as_memoryview()[7:20]).partition(b",")[0])
            self.arrivals[seq] = (self.arrivals.get(seq, (0,))[0] + 1, monotonic())


async def open_table(http, rules, keys=(None, None), **options):
    body = {"rules": rules, "options": ENDLESS | options, "seats": [{"name": "Ann"}, {"name": "Bo"}]}
    table = (await http.post("/v1/tables", json=body)).raise_for_status().json()
    path, tokens = f"/v1/tables/{table['id']}/sit", []
    for seat, key in zip(table["seats"], keys, strict=True):
        body = {"key": key.key} if key else {}
        sat = await http.post(path, json=body, headers={"Authorization": f"Bearer {seat['invitation']}"})
        tokens.append(sat.raise_for_status().json()["token"])
    return table["id"], tokens


async def in_parallel(url, job, count):
    """`job(http, number)` for each number. One client a lane, since httpx slows with the size of its pool."""
    numbers = iter(range(count))

    async def lane():
        async with httpx.AsyncClient(base_url=url, trust_env=False, verify=False, timeout=60) as http:
            return [await job(http, number) for number in numbers]

    return [result for results in await asyncio.gather(*(lane() for _ in range(32))) for result in results]


async def connect(url, table, listener):
    await picows.ws_connect(lambda: listener, f"ws{url[4:]}/v1/tables/{table}/socket", proxy=None)
    return listener


async def head(http, table):
    return (await http.get(f"/v1/tables/{table}")).json()["seq"]


async def play(plan):
    async def seat_table(http, number):
        keys = [None, None]
        if number < len(plan.given):
            table, tokens = plan.given[number]
            after = await head(http, table)
        else:
            options = {"max_hands": 1_000} if plan.tables == 1 else {}  # a lone table plays the usual 100 too soon
            options |= {"max_hands": 1} if plan.one_hand else {}
            keys = [SigningKey(os.urandom(32)) for _ in keys] if plan.signed else keys
            (table, tokens), after = await open_table(http, GAMES[number % len(GAMES)], keys, **options), 0
        players = [Player(token, plan.think, after, key) for token, key in zip(tokens, keys, strict=True)]
        return [await connect(plan.url, table, player) for player in players]

    async def keep_replacing(number, players):
        async with httpx.AsyncClient(base_url=plan.url, trust_env=False, verify=False, timeout=60) as http:
            while True:
                for player in players:
                    await player.ended.wait()
                    player.transport.disconnect()
                for player in (players := await seat_table(http, number)):
                    player.go()

    tables = await in_parallel(plan.url, seat_table, plan.tables + len(plan.given))
    if plan.in_step:
        print("seated", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
    await asyncio.sleep(0.3)
    gc.freeze()
    tally.last_hand = plan.until_hand
    for player in (player for table in tables for player in table):
        player.go()
    replacing = [asyncio.create_task(keep_replacing(*each)) for each in enumerate(tables) if plan.one_hand]
    await asyncio.sleep(plan.warm_up)
    print("playing", flush=True)
    tally.reset()
    usage = Usage(plan.processes)
    await (asyncio.wait_for(tally.done.wait(), 600) if plan.until_hand else asyncio.sleep(plan.seconds))
    seconds, cpu = usage.since()
    moves = len(tally.answered)
    assert moves, "no move was answered"
    assert not tally.refused, "a listed move was refused"
    assert not [task.exception() for task in replacing if task.done()]
    whole_seconds = range(min(tally.by_second) + 1, max(tally.by_second))
    return {
        "rate": moves / seconds,
        "p50": percentile(tally.answered, 50) * 1000,
        "p99": percentile(tally.answered, 99) * 1000,
        "shed": len(tally.shed) / seconds,
        "shed_p99": percentile(tally.shed or [0], 99) * 1000,
        "cpu": {name: spent / moves * 1e6 for name, spent in cpu.items()},
        "memory": usage.memory(),
    } | ({"by_second": [(second, tally.by_second[second]) for second in whole_seconds]} if plan.one_hand else {})


async def play_whole(plan):
    async def match(http, _):
        keys = [SigningKey(os.urandom(32)) if plan.signed else None for _ in range(2)]
        table, tokens = await open_table(http, "gin", keys, target=100)
        players = [await connect(plan.url, table, Player(t, 0, 0, key)) for t, key in zip(tokens, keys, strict=True)]
        for player in players:
            player.go()
        for player in players:
            await player.ended.wait()
            player.transport.disconnect()

    await asyncio.wait_for(in_parallel(plan.url, match, plan.tables), 600)
    return {}


async def watch(plan):
    """One move a second at the watched table, each timed from its sending to its last watcher."""
    usage, arrivals, delays = Usage(plan.processes), {}, []
    (table, tokens), before = plan.given[0], usage.memory()["gateway"]
    async with httpx.AsyncClient(base_url=plan.url, trust_env=False, verify=False) as http:
        after = await head(http, table)
    players = [await connect(plan.url, table, Player(token, 0, after)) for token in tokens]
    await in_parallel(plan.url, lambda *_: connect(plan.url, table, Watcher(after, arrivals)), plan.watchers)
    await asyncio.sleep(1)
    gc.freeze()
    os.nice(10)  # real watchers would not take the cores from the referee, the broker and the database
    print("connected", flush=True)
    await asyncio.to_thread(input)  # until the other tables are playing
    until = monotonic() + plan.seconds
    while monotonic() < until:
        player = next(player for player in players if player.move)
        seq, sent = player.move["after"] + 1, monotonic()
        player.send()
        await asyncio.sleep(1)
        count, last = arrivals[seq]
        assert count == plan.watchers, f"only {count} watchers were reached within a second"
        delays.append(last - sent)
    return {"slowest": max(delays) * 1000, "each": (usage.memory()["gateway"] - before) * 1024 / plan.watchers}


if __name__ == "__main__":
    asked = Plan(**json.loads(sys.argv[1]))
    print(json.dumps(uvloop.run(watch(asked) if asked.watchers else play_whole(asked) if asked.whole else play(asked))))
