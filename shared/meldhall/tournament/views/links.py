"""The addresses that a director hands out. Unlike the other views these are secret, and only a gateway makes them."""

from msgspec import Struct


class PersonalLink(Struct, frozen=True):
    """`qr` is the link as an SVG image in a `data:` address."""

    player: int
    name: str
    claimed: bool
    link: str
    qr: str | None


class Links(Struct, frozen=True):
    """`players` counts all who have a link. `loopback` warns that these links work only on the server's machine."""

    console: str
    page: str
    join: str
    join_qr: str | None
    loopback: bool
    players: int
    links: list[PersonalLink]
