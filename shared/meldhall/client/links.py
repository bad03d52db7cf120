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
_PLAYING = {"table": ("invitation", "seat"), "tournament": ("link", "player")}


class Holder(NamedTuple):
    """What a token says of itself. `number` is the seat's or the player's."""

    role: str
    number: int
    generation: int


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

    @classmethod
    def read(cls, text: str) -> "Link":
        found = _LINK.fullmatch(text.strip())
        if not found:
            raise Refusal("bad_link", "A link looks like http://HOST/tables/ID or http://HOST/tournaments/ID/play")
        return cls(found["url"], found["kind"], found["stream"], found["token"] or "")

    def holder(self) -> Holder:
        found = _TOKEN.fullmatch(self.token)
        if not found or found["stream"] != self.stream or found["role"] not in _PLAYING[self.kind]:
            needed = "an invitation" if self.kind == "table" else "a player's personal link"
            raise Refusal("bad_link", f"Playing needs {needed}, whole: what follows its # is the token")
        return Holder(found["role"], int(found["number"]), int(found["generation"]))
