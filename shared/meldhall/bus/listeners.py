"""Hands announcements to a bus's listeners. If one raises an error, it is reported and the others are still called."""

import asyncio
from collections.abc import Iterable

from meldhall.bus.interface import Listener


def tell(listeners: Iterable[Listener], messages: list[bytes]) -> None:
    for listener in listeners:
        try:
            listener(messages)
        except Exception as error:
            asyncio.get_running_loop().call_exception_handler({"message": "a listener failed", "exception": error})
