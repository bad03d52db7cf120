"""The fair deal: the server's links, the seats' commitments, a hand's seed, and the shuffles that follow from it."""

import hmac
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain, count
from typing import TypeVar

from meldhall.log.canonical import jcs

Item = TypeVar("Item")


def earlier_link(link: str, steps: int = 1) -> str:
    """The link that many steps before this one. The root is link `max_hands`, and link 0 is the server's commitment."""
    raw = bytes.fromhex(link)
    for _ in range(steps):
        raw = sha256(raw).digest()
    return raw.hex()


def seat_commitment(stream: str, seat: int, entropy: str) -> str:
    return sha256(jcs(["meldhall/1/seat", stream, seat, entropy])).hexdigest()


def hand_seed(stream: str, hand: int, link: str, entropies: Sequence[str | None]) -> bytes:
    return sha256(jcs(["meldhall/1/hand", stream, hand, link, entropies])).digest()


def first_dealer(seed: bytes, seats: int) -> int:
    return _below([seats], random_bytes(seed, "dealer"))[0]


def shuffled_pack(seed: bytes, pack: Sequence[Item]) -> tuple[Item, ...]:
    return _shuffled(pack, random_bytes(seed, "deal"))


def shuffled_pile(seed: bytes, number: int, pile: Sequence[Item]) -> tuple[Item, ...]:
    """The stock after the hand's reshuffle of that number. `pile` is bottom first, without the card that stays."""
    return _shuffled(pile, random_bytes(seed, f"reshuffle/{number}"))


def random_bytes(seed: bytes, label: str) -> Iterator[int]:
    prefix = label.encode("ascii") + b"\0"
    return chain.from_iterable(hmac.digest(seed, prefix + counter.to_bytes(4, "big"), "sha256") for counter in count())


def _below(bounds: Iterable[int], source: Iterator[int]) -> list[int]:
    """One number below each bound. The bytes that would favour the low numbers are passed over."""
    numbers = []
    for bound in bounds:
        for byte in source:
            if byte < 256 - 256 % bound:
                numbers.append(byte % bound)
                break
    return numbers


def _shuffled(items: Sequence[Item], source: Iterator[int]) -> tuple[Item, ...]:
    order = list(items)
    index = len(order)
    for other in _below(range(index, 1, -1), source):
        index -= 1
        order[index], order[other] = order[other], order[index]
    return tuple(order)
