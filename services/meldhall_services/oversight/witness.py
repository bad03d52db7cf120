"""A witness (C2SP `tlog-witness`): it cosigns a ledger's checkpoint only if that extends the last one it cosigned."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import structlog
from cachetools import LRUCache

from meldhall.ledger.checkpoints import Checkpoint, log_key, read_checkpoint
from meldhall.ledger.notes import WITNESS_KEY, NoteKey, Signature, checked_key_name
from meldhall.ledger.witnessing import Submission, require_extension
from meldhall.log.signatures import SigningKey
from meldhall.stream.refusal import Refusal
from meldhall.system.clocks import wall_clock
from meldhall_services.oversight.state_file import state_file
from meldhall_services.runtime.keys import own_key

KEY_FILE, STATE_FILE = "witness.key", "witness.sqlite"

log = structlog.get_logger()


class OwnWitness:
    def __init__(self, db: sqlite3.Connection, name: str, signer: SigningKey, ledgers: Iterable[NoteKey]) -> None:
        self._db = db
        self._signer = signer
        self._ledgers = set(ledgers)
        self._told: LRUCache[str, None] = LRUCache(1_000)
        self.key = NoteKey(name, WITNESS_KEY, signer.key)

    def latest(self, origin: str) -> Checkpoint | None:
        found = self._db.execute("SELECT checkpoint FROM latest WHERE origin = ?", (origin,)).fetchone()
        return read_checkpoint(found[0].encode()) if found else None

    def all_latest(self) -> list[Checkpoint]:
        return [found for origin in sorted({key.name for key in self._ledgers}) if (found := self.latest(origin))]

    def cosign(self, submission: Submission) -> Signature:
        """The checkpoint is on the disk before its cosignature is given out."""
        checkpoint = submission.checkpoint
        signed = self._servers_signature(checkpoint)
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")  # against a second process on the same file
            latest, bare = self.latest(checkpoint.origin), f"{checkpoint.text}\n{signed}"
            try:
                require_extension(latest, submission)
            except Refusal as refusal:
                if refusal.code != "other_size" and self._is_news(bare):
                    log.warning("A checkpoint was refused", why=refusal.message, checkpoint=bare)
                raise
            cosignature = self.key.sign(self._signer, checkpoint.text, wall_clock() // 1000)
            if not latest or latest.size < checkpoint.size:
                kept = checkpoint.origin, f"{bare}{cosignature}"
                self._db.execute("INSERT OR REPLACE INTO latest VALUES (?, ?)", kept)
        return cosignature

    def _is_news(self, matter: str) -> bool:
        """Checkpoints are public, so anyone can send one again and again. That must not fill the log."""
        is_news, self._told[matter] = matter not in self._told, None
        return is_news

    def _servers_signature(self, checkpoint: Checkpoint) -> Signature:
        if not (keys := [key for key in self._ledgers if key.name == checkpoint.origin]):
            self._tell_of_new_era(checkpoint)
            raise Refusal("unknown_origin", "This witness was not given that ledger's vkey")
        for key in keys:
            if signature := checkpoint.signature_of(key):
                return signature
        raise Refusal("unsigned", "The checkpoint has no true signature by that ledger's key")

    def _tell_of_new_era(self, checkpoint: Checkpoint) -> None:
        """It is never taken on unasked, or a server could have two histories cosigned as two eras."""
        for known in self._ledgers:
            key = log_key(checkpoint.origin, known.key)
            if checkpoint.signature_of(key) and self._is_news(key.name):
                advice = "See what it has lost with `meldhall monitor`, and to go on, start again with this --ledger"
                log.warning(f"A server has begun a new era. {advice}", ledger=str(key), earlier=known.name)


@contextmanager
def open_witness(home: Path, name: str, ledgers: Iterable[NoteKey]) -> Iterator[OwnWitness]:
    """With its key but not its memory it would cosign any history, so it refuses to start like that."""
    checked_key_name(name)
    if (home / KEY_FILE).exists() and not (home / STATE_FILE).exists():
        why = f"{home} has {KEY_FILE} but no {STATE_FILE}"
        raise Refusal("bad_setting", f"{why}. Put that back, or move the key away to start as a new witness")
    schema = "CREATE TABLE IF NOT EXISTS latest (origin TEXT PRIMARY KEY, checkpoint TEXT NOT NULL)"
    with state_file(home / STATE_FILE, b"MelW", schema) as db:
        yield OwnWitness(db, name, own_key(home / KEY_FILE), ledgers)
