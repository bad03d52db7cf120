"""Reading the links that a server gives out."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from meldhall.log.entry import STREAM_ID
from meldhall.stream.refusal import Refusal

_LINK = re.compile(
    rf"(?P<url>https?://[^\s?#]+?)(?:/v1)?/(?P<kind>table|tournament)s/(?P<stream>{STREAM_ID})(?:/[a-z]*)?"
    r"(?:\?[^#]*)?(?:#(?P<token>.*))?"
)
_TOKEN = re.compile(
    rf"(?P<role>[a-z]+)\.(?P<stream>{STREAM_ID})\.(?P<number>[0-9]{{1,9}})\.(?P<generation>[0-9]{{1,9}})\.[\w-]+",
    re.ASCII,
)
_CARRIED = re.compile(
    rf"(?P<first>{STREAM_ID}|)(?:~(?P<seed>[0-9a-f]{{64}})?"
    r"(?P<keyed>~[0-9]{1,9}~(?P<sig>[0-9a-f]{128})?~[0-9a-f]{128})?)?"
)
_ENTROPY = re.compile("[0-9a-f]{64}")
_PLAYING = {"table": ("invitation", "seat"), "tournament": ("link", "player")}


class Holder(NamedTuple):
    """What a token says of itself. `number` is the seat's or the player's."""

    role: str
    number: int
    generation: int


class Carried(NamedTuple):
    """What a browser's link to another device has after its token.

    `has_key` says that the seat at `table` has a key, and `hand_over` is that key's signature for the key of `seed`.
    """

    table: str | None = None
    entropy: str | None = None
    seed: str | None = None
    has_key: bool = False
    hand_over: str | None = None


def generation_of(token: str) -> int:
    found = _TOKEN.fullmatch(token)
    return int(found["generation"]) if found else 0


@dataclass(frozen=True)
class Link:
    """No refusal repeats a link, since its token would then end up in logs."""

    url: str
    kind: str
    stream: str
    token: str = field(repr=False)
    rest: str = field(default="", repr=False)

    @classmethod
    def read(cls, text: str) -> "Link":
        found = _LINK.fullmatch(text.strip())
        if not found:
            raise Refusal("bad_link", "A link looks like http://HOST/tables/ID or http://HOST/tournaments/ID/play")
        token, _, rest = (found["token"] or "").partition("~")
        return cls(found["url"], found["kind"], found["stream"], token, rest)

    def carried(self) -> Carried:
        found, at_table = _CARRIED.fullmatch(self.rest), self.kind == "table"
        if (
            not found
            or (found["keyed"] and not found["seed"])
            or (at_table and self.rest and not _ENTROPY.fullmatch(found["first"]))
        ):
            raise Refusal("bad_link", "This link from another device is cut short or damaged; copy it again, whole")
        table, entropy = (self.stream, found["first"]) if at_table else (found["first"], None)
        return Carried(table or None, entropy or None, found["seed"], bool(found["keyed"]), found["sig"])

    def holder(self) -> Holder:
        found = _TOKEN.fullmatch(self.token)
        if not found or found["stream"] != self.stream or found["role"] not in _PLAYING[self.kind]:
            needed = "an invitation" if self.kind == "table" else "a player's personal link"
            raise Refusal("bad_link", f"Playing needs {needed}, whole: what follows its # is the token")
        return Holder(found["role"], int(found["number"]), int(found["generation"]))
