"""Which gateways follow which streams, as a worker knows it. `following.py` is the gateway's side.

The broker routes by gateway, and not by stream. A binding for each stream would be a write to its disk, and since a
message has one set of receivers, each entry would have to travel alone.

Nothing here is stored, and any message may be lost. So each probe carries a checksum of what its gateway follows. A
worker that has a different one asks for the whole list, and meanwhile announces to every gateway.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from zlib import crc32

from meldhall.bus.interface import EVERYONE

UNSURE_MS = 2_000  # after a probe that was out of step; the next comes in a second
FORGET_MS = 10_000  # a gateway that has not been heard from


class StreamSet:
    """Streams in the order of their adding, with a checksum that does not depend on it."""

    def __init__(self, streams: Iterable[str] = ()) -> None:
        self.streams: dict[str, None] = {}
        self.checksum = 0
        for stream in streams:
            self.add(stream)

    def add(self, stream: str) -> None:
        if stream not in self.streams:
            self.streams[stream] = None
            self.checksum += crc32(stream.encode())

    def discard(self, stream: str) -> None:
        if stream in self.streams:
            del self.streams[stream]
            self.checksum -= crc32(stream.encode())


class Followers:
    """What gateways have said on one queue."""

    def __init__(self) -> None:
        self._gateways: dict[str, list[str]] = {}  # by stream
        self._streams: defaultdict[str, StreamSet] = defaultdict(StreamSet)  # by gateway
        self._heard: dict[str, int] = {}
        self._unsure_until = 0

    def of(self, stream: str, now: int) -> Sequence[str]:
        """The addresses to which the stream's entries go."""
        return (EVERYONE,) if self.are_unsure(now) else self._gateways.get(stream, ())

    def are_unsure(self, now: int) -> bool:
        return now < self._unsure_until

    def doubt(self, now: int) -> None:
        """There may be a gateway whose streams are not known."""
        self._unsure_until = max(self._unsure_until, now + UNSURE_MS)

    def add(self, gateway: str, stream: str, now: int) -> None:
        self._heard[gateway] = now
        if stream not in self._streams[gateway].streams:
            self._streams[gateway].add(stream)
            self._gateways.setdefault(stream, []).append(gateway)

    def remove(self, gateway: str, stream: str) -> None:
        if gateway in self._gateways.get(stream, ()):
            self._streams[gateway].discard(stream)
            self._gateways[stream].remove(gateway)
            if not self._gateways[stream]:
                del self._gateways[stream]

    def check(self, gateway: str, checksum: int, now: int) -> bool:
        """Whether a probe agrees with what is known. A gateway of the first release gives no address, so never does."""
        self._heard[gateway] = now
        for silent in [other for other, heard in self._heard.items() if now - heard > FORGET_MS]:
            self._forget(silent)
        if gateway and self._streams[gateway].checksum == checksum:
            return True
        self._forget(gateway)
        # One of the first release stops probing before it has the answers to its last requests.
        self.doubt(now if gateway else now + FORGET_MS)
        return False

    def _forget(self, gateway: str) -> None:
        for stream in list(self._streams[gateway].streams):
            self.remove(gateway, stream)
        del self._streams[gateway], self._heard[gateway]
