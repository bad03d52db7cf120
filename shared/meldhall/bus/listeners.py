"""Announcements on their way to listeners. While one waits, its address and a space stand before it."""

import asyncio
from collections.abc import Iterable

from meldhall.bus.interface import EVERYONE, Listener


def addressed(message: bytes, to: str) -> bytes:
    return b"%b %b" % (to.encode(), message)


def by_address(batch: Iterable[bytes]) -> dict[str, list[bytes]]:
    """The messages for each address, in their order. Those for everyone come first."""
    found: dict[bytes, list[bytes]] = {EVERYONE.encode(): []}
    for line in batch:
        to, _, message = line.partition(b" ")
        found.setdefault(to, []).append(message)
    return {to.decode(): messages for to, messages in found.items() if messages}


def tell(listener: Listener, messages: list[bytes]) -> None:
    """An error of the listener is reported and goes no further."""
    try:
        listener(messages)
    except Exception as error:
        asyncio.get_running_loop().call_exception_handler({"message": "a listener failed", "exception": error})
