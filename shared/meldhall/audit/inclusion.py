"""Whether a log is the one that a ledger has: its leaf, the proof, the checkpoint and the cosignatures."""

import codecs
from collections.abc import Collection

from meldhall.audit.bundles import Bundle
from meldhall.audit.report import Cosignature, Inclusion
from meldhall.audit.streams import Findings, Trust
from meldhall.files.kinds import kind_of_file, wrong_file
from meldhall.ledger.checkpoints import Checkpoint, log_key
from meldhall.ledger.fields import Malformed
from meldhall.ledger.leaves import Leaf, difference, leaf_of, read_leaf, subject_of, tag_of
from meldhall.ledger.notes import LOG_KEY, WITNESS_KEY, NoteKey, read_vkey
from meldhall.ledger.proofs import Proof, read_proof
from meldhall.stream.verifier import Fault


class InclusionCheck:
    """It is shown each of a file's streams, and then judges. A proof that is given apart comes before a bundle's."""

    def __init__(self, trust: Trust, bundle: Bundle) -> None:
        self._trust = trust
        self._bundle = bundle
        self._read: tuple[Proof, Leaf] | None = None
        self._unreadable: Fault | None = None
        self._found: Findings | None = None
        text = (
            bundle.proof.encode(errors="replace") if trust.proof is None and bundle.proof is not None else trust.proof
        )
        if text is not None:
            try:
                proof = read_proof(_as_served(text))
                self._read = proof, read_leaf(proof.leaf)
            except Malformed as error:
                kind = kind_of_file(text)
                self._unreadable = Fault(
                    "bad_proof", str(error) if kind in _LIKE_A_PROOF else wrong_file(kind, "proof")
                )

    def show(self, found: Findings) -> None:
        if self._read and found.last and tag_of(found.last.stream) == subject_of(self._read[1]):
            self._found = found

    def judge(self, log_keys: Collection[str], is_all_read: bool) -> Inclusion | None:
        """Raises `Fault`. None if there is no proof, or if its stream may be one that this program cannot read."""
        if self._unreadable:
            raise self._unreadable
        if not self._read:
            if self._trust.witnesses and is_all_read:
                raise Fault("unwitnessed", "A witness was named, but there is no proof for it to have cosigned")
            return None
        (proof, leaf), checkpoint = self._read, self._read[0].checkpoint
        own_key, offered = self._bundles_keys()
        if not proof.leads_to_root:
            raise Fault("bad_proof", "The proof does not lead from its leaf to the checkpoint's root")
        key = _signing_key(checkpoint, self._trust.keys or [*log_keys, *own_key])
        witnesses = list(dict.fromkeys([*self._trust.witnesses, *offered]))
        for witness in witnesses:
            if checkpoint.has_false_signature_of(witness):
                raise Fault("bad_proof", f"The cosignature in the name of {witness.name} is false")
        if not self._found or not self._found.last:
            if not is_all_read:
                return None
            raise Fault("wrong_leaf", "The proof is that of another game than any in this file")
        require_own_leaf(leaf, self._found)
        known = [log_key(checkpoint.origin, key), *witnesses]
        others = (each.name for each in checkpoint.signatures if not any(one.is_named_by(each) for one in known))
        stream, cosigned = self._found.last.stream, self._cosignatures(checkpoint, witnesses)
        return Inclusion(stream, checkpoint.origin, proof.index, checkpoint.size, key, cosigned, tuple(others))

    def _bundles_keys(self) -> tuple[list[str], list[NoteKey]]:
        bundle = self._bundle
        try:
            own = [] if bundle.vkey is None else [read_vkey(bundle.vkey, LOG_KEY).key]
            return own, [read_vkey(vkey, WITNESS_KEY) for vkey in bundle.witnesses]
        except Malformed as error:
            raise Fault("bad_proof", f"A key in the bundle cannot be used. {error}") from None

    def _cosignatures(self, checkpoint: Checkpoint, witnesses: list[NoteKey]) -> tuple[Cosignature, ...]:
        found = []
        for witness in witnesses:
            trusted = witness in self._trust.witnesses
            if signature := checkpoint.signature_of(witness):
                found.append(Cosignature(witness.name, str(witness), int.from_bytes(signature.data[:8]), trusted))
            elif trusted:
                raise Fault("unwitnessed", f"The witness {witness.name} has not cosigned the proof's checkpoint")
        return tuple(found)


_LIKE_A_PROOF = ("proof", "text", "binary")


def require_own_leaf(leaf: Leaf, found: Findings) -> None:
    """Of a stream that this program cannot judge, only the last entry is compared."""
    last, verifier = found.last, found.verifier
    assert last
    if verifier and not verifier.finished:
        raise Fault(
            "wrong_leaf", "The ledger says that this has ended, and the log stops before its end", None, last.stream
        )
    noun, fields = (verifier.report(last).kind, verifier.leaf_fields()) if verifier else (leaf.get("type", ""), {})
    if name := difference(leaf, leaf_of(noun, last.stream, last.seq, last.hash, last.at, fields)):
        what = "another history of it" if name in ("seq", "hash", "at") else f"a false “{name}” for it"
        raise Fault("wrong_leaf", f"The ledger has {what}", None, last.stream)


def _signing_key(checkpoint: Checkpoint, keys: Collection[str]) -> str:
    for key in sorted(keys):
        if checkpoint.signature_of(log_key(checkpoint.origin, key)):
            return key
    raise Fault(
        "bad_proof",
        "The checkpoint has no true signature by the server's key. If the server has changed its key since the game, "
        "name both as keys to trust",
    )


def _as_served(text: bytes) -> bytes:
    """Editors and mail add byte order marks, CRs and blanks, none of which a proof has."""
    return b"".join(line.strip() + b"\n" for line in text.removeprefix(codecs.BOM_UTF8).strip().splitlines())
