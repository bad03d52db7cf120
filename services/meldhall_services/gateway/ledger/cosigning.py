"""Sending checkpoints to the witnesses and storing their cosignatures. Each has a task, so none waits for another."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
import structlog

from meldhall.ledger.checkpoints import Checkpoint
from meldhall.ledger.notes import LONGEST_NOTE
from meldhall.ledger.witnessing import Submission, Witness, read_cosignature, read_size
from meldhall.reading.ledger import consistency_path
from meldhall.store.interface import Store, StoreUnavailable
from meldhall.stream.refusal import Refusal
from meldhall.system.network import AsyncTransport, Route
from meldhall.worker.caller import Unanswered
from meldhall_services.gateway import metrics
from meldhall_services.gateway.ledger.publisher import Lines, Publisher

# In seconds.
LOOK_EVERY = 1.0
PATIENCE = 10.0  # for a witness's whole answer
LONGEST_REST = 30.0  # after one failure upon another

_REFUSALS = {
    403: "It has another key for this ledger",
    404: "It does not know this ledger's origin, so give it the vkey that GET /v1/ledger shows now",
    422: "It has seen another history. If the database was restored, run `meldhall annul`",
}

log = structlog.get_logger()


@dataclass
class _Round:
    """All witnesses are sent the same checkpoint, so that one proof can carry all their cosignatures."""

    checkpoint: Checkpoint
    lines: Lines = field(default_factory=dict)


class Cosigning:
    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store = store
        self._publisher = publisher
        self._round: _Round | None = None
        self._looked = asyncio.Condition()
        self._sizes: dict[tuple[Witness, str], int] = {}  # the latest that a witness is known to have, of an origin

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for witness in self._publisher.witnesses:
                tasks.create_task(self._serve(witness))
            while True:
                with suppress(StoreUnavailable, Unanswered):
                    await self._look()
                await asyncio.sleep(LOOK_EVERY)

    async def _look(self) -> None:
        checkpoint = await self._publisher.latest(await self._publisher.era())
        if not self._round or self._round.checkpoint.text != checkpoint.text:
            self._round = _Round(checkpoint)
        for witness in self._publisher.witnesses:  # another gateway may have asked
            if signature := checkpoint.signature_of(witness.key):
                self._round.lines[str(witness.key)] = str(signature)
        async with self._looked:
            self._looked.notify_all()

    async def _serve(self, witness: Witness) -> None:
        rest, trouble, failing = LOOK_EVERY, "", metrics.WITNESS_FAILING.labels(witness.key.name)
        while True:
            async with self._looked:
                await self._looked.wait()
            try:
                if self._round and str(witness.key) not in self._round.lines:
                    await self._submit(witness, self._round)
            except StoreUnavailable:
                continue
            except (Refusal, httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
                if trouble != (trouble := str(error) or "No answer in time"):
                    log.warning("A witness has not cosigned", witness=witness.key.name, why=trouble)
                failing.set(1)
                await asyncio.sleep(rest)
                rest = min(2 * rest, LONGEST_REST)
            else:
                if trouble:
                    log.info("A witness cosigns again", witness=witness.key.name)
                failing.set(0)
                rest, trouble = LOOK_EVERY, ""

    async def _submit(self, witness: Witness, round_: _Round) -> None:
        """A witness that has another size than was thought says so, and is asked once more."""
        checkpoint = round_.checkpoint
        known = witness, checkpoint.origin
        for _ in range(2):
            if (old := self._sizes.pop(known, 0)) > await self._store.ledger.size():
                raise Refusal("witness", _REFUSALS[422])
            if old > checkpoint.size:  # another gateway is ahead
                return
            path = await consistency_path(self._store, old, checkpoint.size)
            status, answer = await _post(witness, Submission(old, path, checkpoint))
            if status == 200:
                round_.lines[str(witness.key)] = str(read_cosignature(answer, witness.key, checkpoint))
                self._sizes[known] = checkpoint.size
                await self._keep(round_, witness)
                return
            if status != 409 or (size := read_size(answer)) == old:
                why = _REFUSALS.get(422 if status == 409 else status, f"It answered with status {status}")
                raise Refusal("witness", why)
            self._sizes[known] = size

    async def _keep(self, round_: _Round, latest: Witness) -> None:
        """An earlier checkpoint's cosignatures go once a later one has those of all the same witnesses."""
        origin, size = round_.checkpoint.origin, round_.checkpoint.size
        try:
            stored = await self._store.ledger.cosignatures(origin)
            stored[size] = stored.get(size, {}) | round_.lines
            outdated = [
                each for each in stored if any(n > each and stored[n].keys() >= stored[each].keys() for n in stored)
            ]
            await self._store.ledger.add_cosignatures(origin, size, round_.lines, outdated)
        except StoreUnavailable:
            del round_.lines[str(latest.key)]  # so that it is asked for again
            raise


async def _post(witness: Witness, submission: Submission) -> tuple[int, bytes]:
    """The answer's status, and its body as far as any reader would take it."""
    url, answer = httpx.URL(f"{witness.url}/add-checkpoint"), b""
    async with (
        asyncio.timeout(PATIENCE),
        httpx.AsyncClient(transport=AsyncTransport(Route.to(url), PATIENCE), timeout=None) as http,
        http.stream("POST", url, content=str(submission), headers={"Accept-Encoding": "identity"}) as response,
    ):
        async for piece in response.aiter_raw():
            if len(answer := answer + piece) > LONGEST_NOTE:
                break
    return response.status_code, answer
