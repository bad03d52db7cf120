"""The few fixed phrases that players can send each other. They go to whoever listens just then, and are not stored."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from itertools import count
from typing import Literal

from msgspec import Struct

from meldhall.bus.interface import Bus
from meldhall.worker.messages import Said, encode
from meldhall_services.gateway.feeds.audience import EncodedFrame, Send
from meldhall_services.gateway.feeds.live import KEEP_ALIVE_EVERY

Phrase = Literal["hello", "good_luck", "well_played", "oops", "thinking", "thanks", "good_game", "bye"]
WORDS: dict[Phrase, str] = {
    "hello": "Hello",
    "good_luck": "Good luck",
    "well_played": "Well played",
    "oops": "Oops",
    "thinking": "One moment",
    "thanks": "Thank you",
    "good_game": "Good game",
    "bye": "I must go",
}
MOST_UNSENT = 16  # for one listener; any more are dropped


class PhraseList(Struct, frozen=True, tag="phrases"):
    """The words of each phrase."""

    phrases: dict[Phrase, str]


class Remark(Struct, frozen=True, tag="said"):
    seat: int
    phrase: str


class Phrases:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._listeners: dict[str, list[asyncio.Queue[Said | None]]] = defaultdict(list)

    def say(self, table: str, seat: int, phrase: Phrase) -> None:
        self._bus.announce(encode(Said(table, seat, phrase)))

    def hear(self, said: Said) -> None:
        for unsent in self._listeners.get(said.table, ()):
            if unsent.qsize() < MOST_UNSENT:
                unsent.put_nowait(said)

    async def relay(self, table: str, unheard: frozenset[int], send: Send) -> bool:
        """All but what the `unheard` seats say, until the gateway stops."""
        self._listeners[table].append(unsent := asyncio.Queue[Said | None]())
        try:
            await send(EncodedFrame(0, encode(PhraseList(WORDS))))
            numbers = count(1)
            while True:
                frame = None
                with suppress(TimeoutError):
                    async with asyncio.timeout(KEEP_ALIVE_EVERY):
                        said = await unsent.get()
                    if said is None:
                        return False
                    if said.seat not in unheard:
                        frame = EncodedFrame(next(numbers), encode(Remark(said.seat, said.phrase)))
                await send(frame)
        finally:
            self._listeners[table].remove(unsent)
            if not self._listeners[table]:
                del self._listeners[table]

    def close(self) -> None:
        for listeners in self._listeners.values():
            for unsent in listeners:
                unsent.put_nowait(None)
