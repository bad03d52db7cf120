"""`meldhall witness`: runs a witness until it is told to stop."""

import asyncio
import signal
from collections.abc import Iterable
from pathlib import Path

from meldhall.ledger.notes import LOG_KEY, read_vkey
from meldhall_services.cli.terminal.output import say
from meldhall_services.gateway.http.server import listen
from meldhall_services.oversight.witness import open_witness
from meldhall_services.oversight.witness_server import serve
from meldhall_services.runtime.process import listening, public_url


async def run(home: Path, name: str, ledgers: Iterable[str], host: str, port: int) -> None:
    with open_witness(home, name, [read_vkey(vkey, LOG_KEY) for vkey in ledgers]) as witness:
        with listening(host, port, "--port"):
            listener = listen(host, port)
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        url = public_url(None, listener)
        say(f"The witness is serving at {url}", "bold")
        say(f"Its key and its memory are in {home}", "dim")
        say(f"Its vkey, for whoever checks a proof: {witness.key}")
        say(f"For the server's operator, with the address by which they reach it: --witnesses {witness.key}@{url}")
        await serve(witness, listener, stop)
