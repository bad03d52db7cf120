"""`meldhall backup` and `meldhall restore`: an installation's entries, ledger and keys in one file, and back."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from meldhall.reading.backup import BackupHeader, check_backup, ledger_in, read_header, streams_in, write_backup
from meldhall.reading.eras import begin_era
from meldhall.reading.loading import load_ledger, put_back
from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import listed_kind
from meldhall.system.clocks import wall_clock
from meldhall.system.disk import replacing
from meldhall_services.cli.operate.annul import tell_of_era
from meldhall_services.cli.terminal.files import rereadable
from meldhall_services.cli.terminal.output import console, counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.keys import (
    FILES,
    fingerprint,
    key_texts,
    load_signer,
    other_keys,
    restore_keys,
    set_aside,
)
from meldhall_services.runtime.settings import SQLITE_FILE, Installation
from meldhall_services.runtime.store_keys import require_own_keys
from meldhall_services.runtime.wiring import stored


async def backup(installation: Installation, file: str) -> None:
    async with stored(installation) as store:
        await require_own_keys(store, installation.home)
        header = BackupHeader(wall_clock(), await store.shards(), key_texts(installation.home))
    with _to_write(file, installation) as opened, progress("Backing up entries:") as advance:
        done = await write_backup(opened, header, installation.store_location, advance)
        _keep_if_of_other_keys(file, header)
    for stream in done.damaged:
        warn(f"The packed stream {stream} is damaged, and is copied as it is. Keep a backup from before the damage")
    console(errors=file == "-").print(
        f"Backed up {counted(done.entries, 'entry', 'entries')} and the keys. "
        "Keep the file secret: it holds the signing key, and cards that are still in play.",
        soft_wrap=True,
    )


async def restore(installation: Installation, file: str) -> None:
    with rereadable(file) as opened:
        with progress("Checking the backup"):
            header, count = check_backup(opened)
        for name in other_keys(installation.home, header.keys):
            raise Refusal(
                "other_keys", f"{installation.home} has a {name} that is not the backup's. Restore into a new home"
            )
        async with stored(installation, create=True) as store:
            if await store.streams("", 1) or await store.ledger.size():
                raise _not_empty()
            restore_keys(installation.home, header.keys)
            await require_own_keys(store, installation.home, record=True)
            await store.set_shards(header.shards)
            if not await load_ledger(store, ledger_in(opened)):
                raise _not_empty()
            era = await begin_era(store, load_signer(installation.home).key, "restore", wall_clock())
            unfinished, unreadable = await _load(store, opened, count)
    made = datetime.fromtimestamp(header.made_at // 1000, UTC)
    say(f"Restored {counted(count, 'entry', 'entries')} and the keys, as of {made:%Y-%m-%d %H:%M:%S} UTC")
    warn(
        "All that came later is undone: secrets that were replaced, sign-outs, closed accounts, suspensions, masks, "
        "erasures and the operator's other acts. Tell the players, and repeat the acts."
    )
    tell_of_era(era)
    for stream in unreadable:
        warn(f"{stream} is restored as it was, but cannot be replayed")
    if unfinished:
        say(
            f"{counted(unfinished, 'table was', 'tables were')} unfinished. If anyone played on after the backup, "
            "their next cards are known: run `meldhall annul` before you start the server.",
            "bold yellow",
        )


async def _load(store: Store, file: BinaryIO, count: int) -> tuple[int, list[str]]:
    """Returns the number of unfinished tables, and the streams that cannot be replayed."""
    unfinished, unreadable = 0, []
    with progress("Restoring", count) as advance:
        async for stream, is_new in put_back(store, streams_in(file)):
            if not is_new:
                raise _not_empty()
            if listing := stream.projection.listing:
                unfinished += listing.kind in (listed_kind("table", True), "table") and not listing.ended
            if not stream.is_readable:
                unreadable.append(stream.projection.stream)
            advance(stream.entries)
    return unfinished, unreadable


def _not_empty() -> Refusal:
    return Refusal(
        "store_in_use",
        "The store is not empty. Restore into a new home and, if --database-url or MELDHALL_DATABASE_URL is set, "
        "a new database",
    )


@contextmanager
def _to_write(file: str, installation: Installation) -> Iterator[BinaryIO]:
    """For its owner's eyes only, and on the disk before it takes the place of an older backup."""
    if file == "-":
        if sys.stdout.isatty():
            raise Refusal("bad_setting", "A backup is not for a terminal: name a file, or send the output to one")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(file)
    if _is_own(path.resolve(), installation.home.resolve()):
        raise Refusal("bad_setting", f"{file} is one of the installation's own files. Keep backups somewhere else")
    with replacing(path, private=True) as opened:
        yield opened


def _keep_if_of_other_keys(file: str, header: BackupHeader) -> None:
    """An older backup may hold the only copy of its keys."""
    if file == "-" or not (path := Path(file).resolve()).is_file():
        return
    with suppress(Refusal):  # it is no backup
        with path.open("rb") as older:
            keys = read_header(older).keys
        if fingerprint(keys) != fingerprint(header.keys):
            warn(f"The older {file} holds other keys, so it is kept as {set_aside(path)}")


def _is_own(path: Path, home: Path) -> bool:
    return path.parent == home and (path.name in FILES or path.name.startswith(SQLITE_FILE))
