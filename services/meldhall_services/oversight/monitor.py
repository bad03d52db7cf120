"""A monitor: it keeps a copy of a server's ledger, and checks that the ledger only grows and has no game twice."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal
from urllib.parse import urlencode

from meldhall.audit.inclusion import require_own_leaf
from meldhall.audit.lines import lines_of
from meldhall.audit.streams import Trust, audit_streams
from meldhall.audit.verifier import Verifier
from meldhall.client.following import ledger_facts
from meldhall.client.server import Server
from meldhall.ledger.checkpoints import Checkpoint, read_checkpoint
from meldhall.ledger.eras import NewEra
from meldhall.ledger.leaves import Leaf, erased_by, read_leaf, tag_of
from meldhall.ledger.notes import LOG_KEY, LONGEST_NOTE, NoteKey, read_vkey
from meldhall.ledger.tiles import WIDTH, Tile, read_leaves
from meldhall.ledger.tree import TreeEdge
from meldhall.log.entry import STREAM_ID, Entry
from meldhall.stream.erasure import ERASED
from meldhall.stream.refusal import Refusal
from meldhall.stream.verifier import Fault
from meldhall.system.clocks import wall_clock
from meldhall_services.oversight.account_keys import AccountKeys, SeatKey, seat_key_in
from meldhall_services.oversight.copy import LedgerCopy

LONGEST_TILE = WIDTH * (2**16 + 1)  # bytes
LONGEST_LOG = 1024**3
MOST_LAG_MINUTES = 10
WITH_LOGS = ("table", "tournament", "season")

# A `fault` is the server's wrongdoing or damage. A `warning` may have an honest cause, such as a restore.
Level = Literal["note", "warning", "fault"]
Tell = Callable[[Level, str], None]


class Caught(Refusal):
    """The ledger is at fault. The copy stays as it was, so every later run finds the same."""

    def __init__(self, *findings: str) -> None:
        super().__init__("caught", "\n".join(findings))


class Monitor:
    def __init__(self, server: Server, copy: LedgerCopy, trust: Trust, tell: Tell) -> None:
        self._server = server
        self._copy = copy
        self._trust = trust
        self._tell = tell
        self._account_keys = AccountKeys(server, self._confirms_erasure)
        self._erased: set[str | None] = set()  # tags
        self._erased_as_of = "", 0  # an origin and a size

    async def catch_up(self) -> Checkpoint:
        """Bring the copy up to the server's latest checkpoint, which is returned. Raises `Caught`."""
        while True:
            try:
                return await self._catch_up()
            except NewEra:  # it began just now
                continue

    async def _catch_up(self) -> Checkpoint:
        key = read_vkey((await ledger_facts(self._server)).vkey, LOG_KEY)
        if self._trust.keys and key.key not in self._trust.keys:
            raise Caught(f"The ledger is signed with {key.key}, which is not among the keys to trust")
        witnessed = await self._checkpoint(key, witnessed="true") if self._trust.witnesses else None
        checkpoint = await self._checkpoint(key)
        with self._copy.changing():
            old_key, old = self._copy.latest() or (key.key, None)
            if old and old.origin != checkpoint.origin:
                start = await self._change_era(old, checkpoint)
            else:
                start = await self._extend(old, checkpoint)
            if old_key != key.key:
                if old and old.origin == checkpoint.origin:
                    raise Caught(f"Another key signs the ledger, {key.key}, and no new era has begun")
                self._tell("warning", f"The ledger has a new key: {key.key}")
            self._copy.keep_fresh(start, key.key, checkpoint)
            if repeats := self._copy.repeats(start):
                raise Caught(*(f"{_named(leaf)} is entered twice: as leaves {a:,} and {b:,}" for a, b, leaf in repeats))
            if witnessed:
                self._check_witnesses(witnessed, checkpoint)
        return checkpoint

    async def _extend(self, old: Checkpoint | None, checkpoint: Checkpoint) -> int:
        """Fetches the new leaves, and returns the first one's index."""
        start = old.size if old else 0
        if start <= checkpoint.size and await self._fetch(self._copy.edge(start), checkpoint):
            return start
        await self._fetch_all(checkpoint)
        shared = self._copy.shared_with_fresh()
        if shared is None:
            raise Caught("The server has given different leaves for one checkpoint")
        raise Caught(
            f"The ledger has been rewritten from leaf {shared:,} on, and no new era has begun",
            *_losses(self._copy.not_among_fresh()),
            f"The server signed both of these checkpoints:\n{old}\n{checkpoint}",
        )

    async def _change_era(self, old: Checkpoint, checkpoint: Checkpoint) -> int:
        if self._copy.has_seen(checkpoint.origin):
            raise Caught(f"The ledger has gone back to {checkpoint.origin}, an era that had ended")
        try:
            await ledger_facts(self._server, old.origin)
            raise Caught(f"The server gives both {old.origin} and {checkpoint.origin} as its origin")
        except NewEra as era:
            inherited = era.inherited
        await self._fetch_all(checkpoint)
        shared, lost = self._copy.shared_with_fresh(), self._copy.not_among_fresh()
        if shared is not None and shared < inherited:
            claim = f"The new era {checkpoint.origin} claims the first {inherited:,} leaves of {old.origin}"
            raise Caught(f"{claim}, but differs from leaf {shared:,} on", *_losses(lost))
        outcome = f"Of the {old.size:,} leaves seen before, it has lost {len(lost):,}"
        self._tell("warning" if lost else "note", f"The ledger has begun a new era, {checkpoint.origin}. {outcome}")
        for loss in _losses(lost):
            self._tell("warning", loss)
        self._copy.keep_lost(old.origin, lost)
        return 0

    def _check_witnesses(self, witnessed: Checkpoint, latest: Checkpoint) -> None:
        if witnessed.size > latest.size or self._copy.edge(witnessed.size).root != witnessed.root:
            raise Caught(f"The witnesses were shown another history. The server signed both:\n{witnessed}\n{latest}")
        ended = read_leaf(self._copy.leaf(witnessed.size)).get("at") if witnessed.size < latest.size else None
        is_behind = isinstance(ended, int) and wall_clock() - ended > MOST_LAG_MINUTES * 60_000
        for witness in self._trust.witnesses:
            if witnessed.has_false_signature_of(witness):
                raise Caught(f"The cosignature in the name of {witness.name} is false")
            if not witnessed.signature_of(witness):
                self._tell("warning", f"The server shows no cosignature by {witness.name}")
            elif is_behind:  # it may be down, or have been shown another history from there on
                lag = f"which is over {MOST_LAG_MINUTES} minutes old"
                self._tell(
                    "warning", f"The server shows no cosignature by {witness.name} for leaf {witnessed.size:,}, {lag}"
                )
            else:
                self._tell("note", f"{witness.name} has cosigned the same history, at the size {witnessed.size:,}")

    async def check_log(self, index: int) -> None:
        """Verifies the log of a leaf in the copy, if it has one that is public, and holds it against that leaf."""
        leaf = read_leaf(self._copy.leaf(index))
        if leaf.get("type") not in WITH_LOGS:
            return None
        stream = leaf.get("stream")
        if not isinstance(stream, str) or not re.fullmatch(STREAM_ID, stream):
            self._tell("fault", f"Leaf {index:,} names no stream")
            return None
        try:
            log = await self._server.download(f"/{leaf['type']}s/{stream}/log", LONGEST_LOG)
        except Refusal as refusal:
            if refusal.code != ERASED:
                self._tell("fault", f"Leaf {index:,}: the server does not give the log of {stream}. {refusal}")
            elif await self._confirms_erasure(stream):
                self._tell("note", f"Leaf {index:,}: {stream} has been erased, as a later leaf says")
            else:
                self._tell("fault", f"Leaf {index:,}: the server says that {stream} is erased, and no leaf does")
            return None
        verifier, own = Verifier(Trust(), self._is_erased), None
        taken: list[SeatKey] = []

        def note_key(entry: Entry, secret: object) -> None:
            if leaf["type"] == "table" and entry.stream == stream and (key := seat_key_in(entry)):
                taken.append(key)

        for found in audit_streams(lines_of(io.BytesIO(log)), verifier.trust, note_key):
            verifier.add(found)
            own = own or found
        report = verifier.report()
        if any(gap.code in ("absent_table", "absent_event") for gap in report.gaps) and await self._finds_erasures():
            return await self.check_log(index)
        for gap in verifier.excused:
            self._tell("note", f"Leaf {index:,}, {stream}: {gap.message}, as a later leaf says")
        try:
            if report.failure:
                raise Fault(report.failure.code, str(report.failure))
            if own and own.last:
                require_own_leaf(leaf, own)
        except Fault as fault:
            self._tell("fault", f"Leaf {index:,}: the log of {stream} does not hold. {fault} [{fault.code}]")
        else:
            for gap in report.gaps[:1]:
                self._tell("warning", f"Leaf {index:,}: the log of {stream} is {report.verdict}. {gap.message}")
            if not report.gaps:
                await self._check_keys(index, leaf, taken)

    def _is_erased(self, stream: str) -> bool:
        self._read_erasures()
        return tag_of(stream) in self._erased

    async def _confirms_erasure(self, stream: str) -> bool:
        return self._is_erased(stream) or (await self._finds_erasures() and self._is_erased(stream))

    async def _finds_erasures(self) -> bool:
        """Whether there have been any since the copy was last brought up to date."""
        self._read_erasures()
        known = len(self._erased)
        await self.catch_up()
        self._read_erasures()
        return len(self._erased) > known

    def _read_erasures(self) -> None:
        if latest := self._copy.latest():
            origin, start = self._erased_as_of
            if origin != latest[1].origin:
                self._erased, start = set(), 0
            self._erased.update(erased_by(read_leaf(leaf)) for _, leaf in self._copy.leaves(ERASED, start))
            self._erased_as_of = latest[1].origin, latest[1].size

    async def _check_keys(self, index: int, leaf: Leaf, taken: Iterable[SeatKey]) -> None:
        """The leaf's `players` have been held against the log by now."""
        for each in taken:
            account = each.account or leaf["players"][each.seat]
            if account and (found := await self._account_keys.finding(account, each)):
                self._tell(found[0], f"Leaf {index:,}: seat {each.seat} of {leaf['stream']} {found[1]}")

    async def _checkpoint(self, key: NoteKey, **query: str) -> Checkpoint:
        path = f"/ledger/checkpoint?{urlencode({'origin': key.name, **query})}"
        checkpoint = read_checkpoint(await self._server.download(path, LONGEST_NOTE))
        if checkpoint.origin != key.name or not checkpoint.signature_of(key):
            raise Caught(f"The checkpoint has no true signature by {key}")
        return checkpoint

    async def _fetch_all(self, checkpoint: Checkpoint) -> None:
        if not await self._fetch(TreeEdge(), checkpoint):
            raise Caught(f"The server's leaves are not those of the checkpoint that it signed:\n{checkpoint}")

    async def _fetch(self, edge: TreeEdge, checkpoint: Checkpoint) -> bool:
        """Sets the leaves from the edge on apart as fresh. False unless they make the checkpoint's tree."""
        self._copy.clear_fresh()
        while edge.size < checkpoint.size:
            number, known = divmod(edge.size, WIDTH)
            tile = Tile(None, number, min(WIDTH, checkpoint.size - number * WIDTH))
            path = f"/ledger/tile/{tile.path}?{urlencode({'origin': checkpoint.origin})}"
            self._copy.add_fresh(edge, read_leaves(await self._server.download(path, LONGEST_TILE), tile.width)[known:])
        return edge.root == checkpoint.root


def _losses(leaves: Iterable[tuple[int, bytes]]) -> Sequence[str]:
    return [f"Lost: leaf {index:,}, {leaf.decode()}" for index, leaf in leaves]


def _named(leaf: bytes) -> str:
    fields = read_leaf(leaf)
    return str(fields.get("stream") or f"The stream with the tag {fields.get('tag')}")
