"""A tombstone: the one entry that an erased stream keeps, so that its id is never used again.

Its seq follows that of the last entry, so a reader at any point of the stream meets it next. It is in no log.
"""

from msgspec import Raw, Struct, json

from meldhall.log.canonical import jcs
from meldhall.log.entry import GENESIS, Entry, chain_hash
from meldhall.stream.event import Secret
from meldhall.stream.refusal import Refusal

ERASED = "erased"  # the `type` of a tombstone and of its leaf, and the code of the refusal


class Tombstone(Struct, frozen=True, gc=False):
    """`noun` is what the stream was. `author` and `reason` are the entry's secret, for the operator alone."""

    noun: str
    at: int
    author: str
    reason: str

    @classmethod
    def read(cls, entry: Entry, secret: Secret | None) -> "Tombstone":
        told = secret or {}
        return cls(json.decode(entry.data)["noun"], entry.at, told.get("author", ""), told.get("reason", ""))

    def entry(self, stream: str, seq: int) -> Entry:
        data = Raw(jcs({"noun": self.noun}))
        digest = chain_hash(GENESIS, stream, seq, self.at, "operator", ERASED, 1, data)
        return Entry(stream, seq, self.at, "operator", ERASED, 1, data, digest)

    def secret(self) -> str:
        return jcs({"author": self.author, "reason": self.reason}).decode()

    def refusal(self) -> Refusal:
        return erased(self.noun)


def erased(noun: str) -> Refusal:
    return Refusal(ERASED, f"The operator has erased this {noun}")
