"""The ledger's checkpoints and proofs. Any gateway signs a checkpoint when it is asked for, and none is stored."""

from collections.abc import Sequence

from meldhall.ledger.checkpoints import Checkpoint, signed_checkpoint
from meldhall.ledger.eras import Era, require_present
from meldhall.ledger.notes import read_signatures
from meldhall.ledger.proofs import Proof
from meldhall.ledger.witnessing import Witness
from meldhall.log.signatures import SigningKey
from meldhall.reading.eras import ensure_era
from meldhall.reading.ledger import inclusion_path, root_of
from meldhall.store.interface import Store
from meldhall.store.ledger import StoredLeaf
from meldhall.stream.stream_type import Now
from meldhall.worker.caller import Unanswered

Lines = dict[str, str]  # cosignatures, by their witnesses' vkeys


class Publisher:
    def __init__(self, store: Store, signer: SigningKey, now: Now, witnesses: Sequence[Witness]) -> None:
        self._store = store
        self._signer = signer
        self._now = now
        self.witnesses = witnesses

    async def start(self) -> None:
        await ensure_era(self._store, self._signer.key, self._now())

    async def eras(self, origin: str | None = None) -> list[Era]:
        """Oldest first. Refuses if `origin` is given and is not the last one's."""
        eras = await self._store.ledger.eras()
        if not eras or eras[-1].key != self._signer.key:
            raise Unanswered("The store or its signing key has been replaced, and this gateway must be restarted")
        require_present(eras, origin)
        return eras

    async def era(self, origin: str | None = None) -> Era:
        return (await self.eras(origin))[-1]

    async def cosignatures(self, era: Era) -> dict[int, Lines]:
        """By size, those of the witnesses that are still named."""
        named = {str(witness.key) for witness in self.witnesses}
        stored = await self._store.ledger.cosignatures(era.origin) if named else {}
        return {size: {vkey: lines[vkey] for vkey in lines if vkey in named} for size, lines in stored.items()}

    async def latest(self, era: Era) -> Checkpoint:
        """With every leaf, whether or not a witness has seen it yet."""
        size = await self._store.ledger.size()
        return await self._checkpoint(era, size, (await self.cosignatures(era)).get(size, {}))

    async def best_witnessed(self, era: Era, least: int = 0) -> Checkpoint:
        """Of those with at least so many leaves, the latest that has the most cosignatures."""
        choices = {await self._store.ledger.size(): Lines()} | await self.cosignatures(era)
        size = max((size for size in choices if size >= least), key=lambda size: (len(choices[size]), size))
        return await self._checkpoint(era, size, choices[size])

    async def proof(self, era: Era, leaf: StoredLeaf) -> Proof:
        checkpoint = await self.best_witnessed(era, leaf.index + 1)
        path = await inclusion_path(self._store, leaf.index, checkpoint.size)
        return Proof(leaf.leaf.encode(), leaf.index, path, checkpoint)

    async def _checkpoint(self, era: Era, size: int, lines: Lines) -> Checkpoint:
        checkpoint = signed_checkpoint(era.origin, size, await root_of(self._store, size), self._signer)
        return checkpoint.adding(read_signatures("".join(lines.values())) if lines else ())
