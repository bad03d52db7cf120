"""`meldhall monitor`: runs a monitor, and prints what it finds."""

import asyncio
import re
from contextlib import aclosing
from math import inf
from pathlib import Path

from meldhall.audit.streams import Trust
from meldhall.client.server import PATIENCE, Server
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.cli.terminal.output import counted, say
from meldhall_services.oversight.copy import open_copy
from meldhall_services.oversight.monitor import Caught, Level, Monitor

LOOK_EVERY = 10.0  # seconds
_STYLES: dict[Level, str] = {"note": "", "warning": "yellow", "fault": "bold red"}


def usual_state(home: Path, url: str) -> Path:
    name = re.sub(r"[^a-z0-9.]+", "-", url.lower().split("://")[-1].rpartition("@")[2]).strip("-")[:100]
    return home / "monitor" / f"{name}.sqlite"


class _Findings:
    """Prints each, unless the look before found the same."""

    def __init__(self) -> None:
        self.levels: set[Level] = set()
        self._before: set[str] = set()
        self._now: set[str] = set()

    def next_look(self) -> None:
        self._before, self._now = self._now, set()

    def tell(self, level: Level, text: str) -> None:
        self.levels.add(level)
        self._now.add(text)
        if text not in self._before:
            for line in text.split("\n"):
                say(line, _STYLES[level])


async def run(url: str, state: Path, trust: Trust, logs_from: int | None, once: bool) -> int:
    """Returns the exit code. Unless it looks only `once`, it waits for a server that is down."""
    findings, origin, checked = _Findings(), "", 0
    async with aclosing(Server(url, PATIENCE if once else inf, show_notice)) as server:
        with open_copy(state) as copy:
            monitor = Monitor(server, copy, trust, findings.tell)
            while True:
                try:
                    checkpoint = await monitor.catch_up()
                except Caught as caught:
                    findings.tell("fault", caught.message)
                    return 1
                size = checkpoint.size
                findings.tell(
                    "note", f"The ledger {checkpoint.origin} is consistent, with {counted(size, 'leaf', 'leaves')}"
                )
                if logs_from is not None:
                    for index in range(checked if origin == checkpoint.origin else logs_from, size):
                        await monitor.check_log(index)
                    origin, checked = checkpoint.origin, max(size, logs_from)
                    if "fault" in findings.levels:
                        return 1
                    findings.tell("note", f"The logs of {counted(checked - logs_from, 'leaf', 'leaves')} were checked")
                if once:
                    return 2 if "warning" in findings.levels else 0
                findings.next_look()
                await asyncio.sleep(LOOK_EVERY)
