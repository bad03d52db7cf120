"""Players and watchers who use the public API alone, never give up, and note all that they send and are told."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import cycle
from random import Random
from uuid import uuid4

import httpx
from msgspec import json
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from meldhall.log.shuffle import seat_commitment
from tests.hall import Visitor, as_bearer

RETRY = 0.2  # seconds
FEW_IDLE = httpx.Limits(max_keepalive_connections=2)  # the pool's work for each request grows with their square


class Crowd:
    def __init__(self, urls, think):
        self._urls = cycle(urls)
        self._think = think
        self._random = Random(0)
        self.http = httpx.AsyncClient(timeout=10, trust_env=False, verify=False, limits=FEW_IDLE)
        self.tournaments = []
        self.seen = []  # of each watcher and player: the stream, and the hash of each entry that it was sent
        self.sent = defaultdict(dict)  # by table: the seat and move that answered each seq
        self.answered = defaultdict(dict)  # by table: the seq that a move over HTTP was answered with
        self.refused = []
        self.in_play = {}  # by table: the time of its latest entry that anyone has seen
        self._latest = 0
        self.moves = 0

    async def request(self, method, path, token=None, body=None, absent_for_now=False):
        """The same request, with the same key, to one gateway after another until its outcome is known."""
        headers = as_bearer(token) | {"Idempotency-Key": str(uuid4())}
        while True:
            with suppress(httpx.TransportError):
                answer = await self.http.request(method, next(self._urls) + path, json=body, headers=headers)
                if answer.status_code != 503 and not (absent_for_now and answer.status_code == 404):
                    assert answer.is_success, f"{method} {path} {body}: {answer.text}"
                    return answer
            await asyncio.sleep(RETRY)

    async def play_tournament(self, operator, players, rounds, options, turn):
        """A Swiss in which every eighth player is a house bot."""
        settings = {"auto_start": True, "auto_close": True}
        plan = {"name": "Storm", "format": "swiss", "rules": "basic", "options": options, "rounds": rounds}
        plan |= {"clock": {"turn": turn}, "settings": settings}
        cup = (await self.request("POST", "/v1/tournaments", operator, plan)).json()["id"]
        self.tournaments.append(cup)
        path = f"/v1/tournaments/{cup}"
        entrants = [{"name": f"P{n}", "bot": None if n % 8 else "random"} for n in range(players)]
        await self.request("POST", f"{path}/entrants", operator, {"entrants": entrants})
        tokens = {}
        for link in (await self.request("GET", f"{path}/links", operator)).json()["links"]:
            claimed = await self.request("POST", f"{path}/claim", link["link"].partition("#")[2])
            tokens[link["player"]] = claimed.json()["token"]
        await self.request("POST", f"{path}/start", operator, {"round": 1})
        async with asyncio.TaskGroup() as tasks:
            async for entry in self._watch(path, cup, "closed"):
                for number, seating in enumerate(entry["data"]["tables"] if entry["type"] == "round_started" else ()):
                    self.in_play[seating["table"]] = 0
                    people = set(seating["players"]) & tokens.keys()
                    if number % 4 == 0 or not people:
                        tasks.create_task(self._watch_table(seating["table"]))
                    for player in people:
                        tasks.create_task(self._play(path, tokens[player], by_http=player % 16 == 2))

    async def resumed(self, since):
        """Returns once every table that is now in play, or else some new one, has had an entry made after `since`."""
        waiting, since_ms = set(self.in_play), since * 1000
        while min([self._latest, *(self.in_play.get(table, since_ms) for table in waiting)]) < since_ms:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def _watch(self, path, stream, last):
        hashes = self._ledger(stream)
        while True:
            with suppress(httpx.TransportError):
                frames = Visitor(self.http).frames(f"{next(self._urls)}{path}/feed", after=len(hashes))
                try:
                    async for frame in frames:
                        for entry in frame.get("entries", ()):
                            hashes.append(entry["hash"])
                            yield entry
                            if entry["type"] == last:
                                return
                except httpx.HTTPStatusError as error:
                    if error.response.status_code != 503 and (hashes or error.response.status_code != 404):
                        raise
                finally:
                    await frames.aclose()
            await asyncio.sleep(RETRY)

    async def _watch_table(self, table):
        async for entry in self._watch(f"/v1/tables/{table}", table, "match_ended"):
            self._note(entry)

    def _note(self, entry):
        if entry["type"] == "clock_restarted":
            return
        table, self._latest = entry["stream"], max(self._latest, entry["at"])
        if entry["type"] == "match_ended":
            self.in_play.pop(table, None)
        elif table in self.in_play:
            self.in_play[table] = max(self.in_play[table], entry["at"])

    def _ledger(self, stream):
        self.seen.append((stream, hashes := []))
        return hashes

    async def _play(self, tournament, token, by_http):
        seat = (await self.request("GET", f"{tournament}/me", token)).json()["seat"]
        table, number, token = seat["table"], seat["seat"], seat["token"]
        path, entropy = f"/v1/tables/{table}", self._random.randbytes(32).hex()
        commitment = {"commitment": seat_commitment(table, number, entropy)}
        await self.request("POST", f"{path}/sit", token, commitment, absent_for_now=True)
        hashes, unanswered, revealed = self._ledger(table), None, False
        while True:
            async with self._socket(path, token, len(hashes)) as socket:
                if socket and unanswered and not by_http:
                    await socket.send(json.encode(unanswered), text=True)
                while socket:
                    frame = json.decode(await socket.recv(decode=False))
                    if "code" in frame:
                        if frame["status"] != 503:
                            self.refused.append((table, unanswered, frame))
                        break
                    for entry in frame["entries"]:
                        hashes.append(entry["hash"])
                        self._note(entry)
                        if entry["type"] != "clock_restarted":
                            unanswered = None
                    view = frame["view"] or {"stage": None, "legal": ()}
                    if view["stage"] == "ended":
                        return
                    if view["stage"] == "reveal" and not revealed:
                        revealed = await self.request("POST", f"{path}/reveal", token, {"entropy": entropy})
                    elif view["legal"] and not unanswered:
                        unanswered = await self._choose(view)
                        if by_http:
                            answer = await self.request("POST", f"{path}/moves", token, unanswered)
                            self.answered[table][view["seq"]] = answer.json()["seq"]
                        else:
                            await socket.send(json.encode(unanswered), text=True)
            await asyncio.sleep(RETRY)

    async def _choose(self, view):
        await asyncio.sleep(self._random.uniform(0, 2 * self._think))
        move = self._random.choice(view["legal"])
        self.sent[view["id"]][view["seq"]] = view["seat"], move
        self.moves += 1
        return {"after": view["seq"], "move": move}

    @asynccontextmanager
    async def _socket(self, path, token, after):
        """None if there is no gateway there. A lost connection ends the block quietly."""
        url = next(self._urls).replace("http", "ws", 1) + f"{path}/socket"
        try:
            socket = await connect(url, proxy=None, compression=None, ping_interval=None, close_timeout=1)
        except (OSError, WebSocketException):
            yield None
            return
        try:
            with suppress(OSError, WebSocketException):
                with suppress(WebSocketException):  # the block's own first use will find it closed
                    await socket.send(json.encode({"token": token, "after": after}), text=True)
                yield socket
        finally:
            await socket.close()


@asynccontextmanager
async def playing(urls, operator, think=0.02, **tournament):
    """One tournament after another for as long as the block lasts, and the last of them to its end."""
    crowd, enough = Crowd(urls, think), asyncio.Event()

    async def play():
        while not enough.is_set():
            await crowd.play_tournament(operator, **tournament)

    async with crowd.http, asyncio.TaskGroup() as tasks:
        tasks.create_task(play())
        while not crowd.moves:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        yield crowd
        enough.set()
