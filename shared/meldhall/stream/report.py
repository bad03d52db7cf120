"""What the audit finds in one stream. Every `message` is a sentence for people, and may quote the log's own text."""

from typing import Literal

from msgspec import Struct

from meldhall.stream.ending import Ending

FlagCode = Literal["ruling", "no_entropy", "missing_reveal", "key_changed"]
GapCode = Literal["unfinished", "cut", "absent_table", "absent_event", "unvouched", "unchecked_hand", "unsupported"]
FailureCode = Literal[
    "unreadable", "no_entries", "malformed", "bad_data", "out_of_order", "bad_hash", "bad_time", "wrong_author",
    "missing_signature", "stray_signature", "bad_signature", "untrusted_key", "stray_secret", "missing_secret",
    "out_of_place", "bad_reveal", "bad_link", "bad_shuffle", "illegal_move", "bad_timeout", "bad_ruling",
    "wrong_score", "wrong_result", "bad_tournament", "wrong_table", "repeated_stream", "receipt", "bad_receipt",
    "unreplayable", "forged_move", "bad_proof", "wrong_leaf", "unwitnessed", "bad_season", "wrong_event",
]  # fmt: skip


Randomness = Literal["revealed", "not_revealed", "none", "house_bot", "not_dealt"]
KeyOrigin = Literal["sat", "hand_over", "link_replaced"]


class Flag(Struct, frozen=True, gc=False):
    """Something that a person should see. A ruling's flag also has its author and reason."""

    stream: str
    seq: int
    code: FlagCode
    message: str
    author: str | None = None
    reason: str | None = None


class Note(Struct, frozen=True, gc=False):
    """A ruling told once, with what it changed; or else something that is no flag and has no part in the verdict:
    a late entry, a moved deadline, a renamed member, or a result that no table gave, with whose word it is.

    `carried_out` has the table and seq of each entry that a tournament's ruling led to.
    """

    stream: str
    seq: int
    code: Literal["ruling", "late_entry", "deadline", "result", "renamed"]
    message: str
    changes: tuple[str, ...] = ()
    author: str | None = None
    reason: str | None = None
    carried_out: tuple[tuple[str, int], ...] = ()


class Gap(Struct, frozen=True, gc=False):
    """Something that is not there, or that could not be checked."""

    stream: str | None
    seq: int | None
    code: GapCode
    message: str


class SeatReport(Struct, frozen=True, gc=False):
    """Only a seat whose `randomness` is `revealed` knows that nobody chose the cards, in any hand of the match."""

    name: str
    randomness: Randomness


class KeyReport(Struct, frozen=True, gc=False):
    """A key of a seat's, and the seq of each move that it signed.

    It came with the seat's `sat`, by a `hand_over` from the key before, or after `link_replaced` on the server's word.
    """

    seat: int
    key: str
    origin: KeyOrigin
    entries: tuple[int, ...]


class ResultCounts(Struct, frozen=True, gc=False):
    """How many results were refereed `online`, refereed from a typed `record`, and only `reported`."""

    online: int = 0
    record: int = 0
    reported: int = 0


class Placing(Struct, frozen=True, gc=False):
    place: int
    name: str
    points: float


class StreamReport(Struct, frozen=True, gc=False):
    """One table, tournament or season. `hash` is that of its last entry, and `hands` counts the scored ones."""

    id: str
    kind: str
    title: str
    entries: int
    hash: str
    finished: bool
    hands: int = 0
    seats: tuple[SeatReport, ...] = ()
    ending: Ending | None = None  # of a table; with its tournament in the same log, after any correction
    seat_keys: tuple[KeyReport, ...] = ()  # in the order in which they came
    unsigned_moves: tuple[int, ...] = ()  # how many, by seat; those that a time-out forced are not counted
    results: ResultCounts | None = None  # of a tournament
    standings: tuple[Placing, ...] = ()  # of a season, as the audit works them out
