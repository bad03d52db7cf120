"""What the client keeps on disk: the secrets with which it resumes, and its receipts."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

import msgspec
from msgspec import Struct, field
from platformdirs import user_data_path

from meldhall.log.entry import Entry, Hex32, read_entry, write_entry
from meldhall.stream.refusal import Refusal
from meldhall.system.disk import replacing
from meldhall.table.events import SeatingClosed


class Sent(Struct, frozen=True):
    """A move, and the seq of the first view that it answered. The move is None if none is on its way."""

    after: int
    move: str | None


class SavedSeat(Struct):
    url: str
    key: str  # the Idempotency-Key, by which a lost answer is had again
    entropy: str
    token: str | None = None
    sent: Sent | None = None
    seed: Hex32 = field(default_factory=lambda: secrets.token_hex(32))  # of the key that signs the seat's moves
    sits_with_key: bool = False  # not at an older server, nor from an older client's file: a repeat must be the same
    sat_key: str | None = None  # that it sat with as an account, which may have had another secret then


class Saved:
    """One seat's or one entrant's file. Everything is written to it before it is used."""

    def __init__(self, folder: Path, name: str, url: str) -> None:
        self._path = folder / f"{name}.json"
        try:
            self.kept = msgspec.json.decode(self._path.read_bytes(), type=SavedSeat)
        except FileNotFoundError:
            self.kept = SavedSeat(url, str(uuid4()), secrets.token_hex(32), sits_with_key=True)
            self.save()
        except ValueError as error:
            raise Refusal("bad_file", f"{self._path} cannot be read: {error}") from None
        if self.kept.url != url:  # or any server could have the token, by naming the same table
            raise Refusal(
                "other_server",
                f"{self._path} is for {self.kept.url}. If {url} is the same server, change the `url` in that file",
            )

    def save(self) -> None:
        write_private(self._path, msgspec.json.encode(self.kept))


class Receipts:
    """Of each stream its `seating_closed` and its latest signed entry, as `meldhall verify --receipt` takes them."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path = folder / f"{name}.receipts.jsonl"
        self._kept: dict[tuple[str, bool], Entry] = {}
        try:
            self._add(map(read_entry, self.path.read_bytes().splitlines()))
        except FileNotFoundError:
            pass
        except ValueError as error:
            raise Refusal("bad_file", f"{self.path} cannot be read: {error}") from None

    @property
    def entries(self) -> list[Entry]:
        return list(self._kept.values())

    def keep(self, entries: Iterable[Entry]) -> None:
        if self._add(entries):
            write_private(self.path, b"".join(write_entry(entry) + b"\n" for entry in self.entries))

    def _add(self, entries: Iterable[Entry]) -> bool:
        added = False
        for entry in entries:
            place = entry.stream, entry.type == SeatingClosed.name()
            if entry.sig and (place not in self._kept or entry.seq > self._kept[place].seq):
                self._kept[place], added = entry, True
        return added


def seats_folder(given: str | os.PathLike[str] | None) -> Path:
    return Path(given) if given else user_data_path("meldhall", appauthor=False) / "seats"


def saved_token(folder: Path, name: str, url: str) -> str | None:
    """It makes no file where there is none."""
    return Saved(folder, name, url).kept.token if (folder / f"{name}.json").exists() else None


def write_private(path: Path, content: bytes) -> None:
    """Mode 600, and whole or not at all, even if the machine stops."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, private=True) as file:
        file.write(content)
