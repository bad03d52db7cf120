"""`meldhall import`: loads a verified log of finished games into this installation, for replay."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from meldhall.audit.checked import Checked, require_log, streams_in_log
from meldhall.audit.streams import Trust
from meldhall.files.unpacking import unpacked
from meldhall.log.canonical import jcs
from meldhall.log.entry import GENESIS, write_entry
from meldhall.names.spelling import plain_text
from meldhall.reading.loading import load
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Row, Store
from meldhall.stream.erasure import ERASED
from meldhall.stream.history import History, tombstone_in
from meldhall.stream.refusal import Refusal
from meldhall_services.cli.terminal.output import counted, say
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored

LONGEST_NAME = 500  # characters; the lobby's index takes no more


async def import_log(installation: Installation, path: Path, trust: Trust) -> None:
    """Nothing is written until all of the file has passed. Each stream is then committed whole."""
    new = repeated = 0
    with _rereadable(path) as file:
        require_log(unpacked(file), "log")  # before a store is made for it
        async with stored(installation, create=True) as store:
            for checked in _passing("Verifying", file, trust):
                _require_listable(checked.history)
                await _require_no_clash(store, checked.history.stream, checked.history.seq, checked.history.hash)
            async for append, is_new in load(store, map(_append, _passing("Importing", file, trust))):
                new, repeated = new + is_new, repeated + (not is_new)
                if not is_new:
                    head = append.projection
                    await _require_no_clash(store, head.stream, head.seq, head.hash)
    already = f"; {counted(repeated, 'was', 'were')} there already" * bool(repeated)
    say(f"Imported {counted(new, 'table or tournament', 'tables and tournaments')}{already}")


def _rereadable(path: Path) -> BinaryIO:
    if path.exists() and not path.is_file():
        raise Refusal("bad_log", f"{path} is read twice, so it must be an ordinary file")
    return path.open("rb")


def _passing(doing: str, file: BinaryIO, trust: Trust) -> Iterator[Checked]:
    size, done = file.seek(0, 2), file.seek(0)
    with progress(doing, size) as advance:
        for checked in streams_in_log(unpacked(file), trust, complete=True):
            advance(file.tell() - done)
            done = file.tell()
            yield checked


def _require_listable(history: History) -> None:
    assert history.stream_type
    if not history.stream_type.in_ledger:  # a stranger's file must not bring accounts, or acts of the operator
        raise Refusal("bad_log", f"{history.stream} is no table, tournament or season, so it cannot be imported")
    for name in history.stream_type.listing(history.state).players:
        try:
            plain_text(name, LONGEST_NAME)
        except Refusal as refusal:
            raise Refusal(
                refusal.code, f"{history.stream} has a player that the lobby cannot list. {refusal}"
            ) from None


async def _require_no_clash(store: Store, stream: str, seq: int, last_hash: str) -> None:
    if stored_seq := (await store.heads([stream])).get(stream):
        [row] = (await store.read({stream: stored_seq - 1}, 1))[stream]
        if tombstone := tombstone_in(row):
            raise Refusal(ERASED, f"The {tombstone.noun} {stream} has been erased here, and cannot be brought back")
        if row.seq != seq or f'"hash":"{last_hash}"' not in row.entry:  # which may be damaged
            raise Refusal("clash", f"The store has another history under the id {stream}. Import into a new home")


def _append(checked: Checked) -> Append:
    rows = [
        Row(entry.seq, write_entry(entry).decode(), jcs(secret).decode() if secret else None, None)
        for entry, secret in checked.entries
    ]
    return Append(GENESIS, rows, projection(checked.history))
