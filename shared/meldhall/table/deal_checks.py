"""The audit of the fair deal: the seats' commitments and reveals, the server's links, and every shuffle."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from meldhall.log.entry import Hex32
from meldhall.log.shuffle import earlier_link
from meldhall.rules.cards import Cards
from meldhall.stream.event import Secret
from meldhall.stream.refusal import Refusal
from meldhall.stream.report import Flag, Randomness, SeatReport
from meldhall.stream.verifier import Fault
from meldhall.table.deal import next_deal, next_reshuffle
from meldhall.table.decide.dealer import require_free_seat, require_good_reveal, require_right_player
from meldhall.table.events import Dealt, Reshuffled, Revealed, Sat, SeatingClosed
from meldhall.table.state import Table


class _Stock(Struct, forbid_unknown_fields=True):
    cards: Cards


class _Pack(_Stock):
    link: Hex32


Shape = TypeVar("Shape", bound=_Stock)


def check_step(table: Table, event: Sat | SeatingClosed | Revealed) -> None:
    if isinstance(event, SeatingClosed):
        if table.stage != "sit" or table.paused:
            raise Fault("out_of_place", "Seating closes once, before the first deal, and not during a pause")
        return
    player = table.opened.seats[event.seat]
    try:
        if isinstance(event, Sat):
            require_free_seat(table, event.seat)
            require_right_player(table, event)
        else:
            require_good_reveal(table, event.seat, event.entropy)
    except Refusal as refusal:
        if isinstance(event, Sat):
            raise Fault("out_of_place", f"{player.name} may not sit. {refusal}") from None
        raise Fault("bad_reveal", f"{player.name} may not reveal this. {refusal}") from None
    if isinstance(event, Sat) and event.commitment and player.bot is not None:
        raise Fault("bad_data", f"{player.name} is a house bot, and those sit without a commitment")
    if isinstance(event, Sat) and event.key and player.bot is not None:
        raise Fault("bad_data", f"{player.name} is a house bot, and those sit without a key")


def contributions(table: Table, seq: int) -> tuple[tuple[SeatReport, ...], list[Flag]]:
    """Whose randomness goes into the first deal, at `seq`, and so into every later one."""
    seats, flags = [], []
    for seat, (player, seat_state) in enumerate(zip(table.opened.seats, table.seat_states, strict=True)):
        randomness: Randomness
        if seat_state.entropy:
            randomness = "revealed"
        elif seat_state.commitment:
            randomness = "not_revealed"
            message = f"{player.name} committed, but no reveal is in the log: the server may have chosen between deals"
            flags.append(Flag(table.id, seq, "missing_reveal", message))
        elif player.bot is not None:
            randomness = "house_bot"
        elif seat in table.match.dealt_in:
            randomness = "none"
            message = f"{player.name} put no randomness in, and has only the server's word that the deal was fair"
            flags.append(Flag(table.id, seq, "no_entropy", message))
        else:
            randomness = "not_dealt"
        seats.append(SeatReport(player.name, randomness))
    return tuple(seats), flags


class Deals:
    """Follows the server's links from its commitment, and shuffles every pack and pile again."""

    def __init__(self, commitment: str) -> None:
        self.withheld_at: int | None = None  # the seq of the first entry without its secret
        self._link = commitment
        self._hand = 0
        self._reshuffles = 0

    def check_deal(self, table: Table, seq: int, dealt: Dealt, secret: Secret | None) -> None:
        if table.blind or table.stage not in ("reveal", "deal") or table.paused:
            raise Fault("out_of_place", "No deal is due")
        if dealt.hand != self._hand + 1:
            raise Fault("out_of_place", f"The next hand is {self._hand + 1}, not {dealt.hand}")
        self._hand, self._reshuffles = dealt.hand, 0
        if secret is None:
            self.withheld_at = seq
            if dealt.dealer is not None and not 0 <= dealt.dealer < len(table.seat_states):
                raise Fault("bad_data", f"This table has no seat {dealt.dealer}")
            return
        link = _shaped(secret, _Pack).link
        if earlier_link(link) != self._link:
            raise Fault("bad_link", "The hand's link is not the one that the server committed to")
        self._link = link
        right, pack = next_deal(table, link)
        if secret != pack:
            raise Fault("bad_shuffle", "The pack is not in the order that follows from the seed")
        if dealt != right:
            raise Fault("bad_shuffle", "The dealer or a card turned up is not the one that follows from the seed")

    def check_reshuffle(self, table: Table, seq: int, reshuffled: Reshuffled, secret: Secret | None) -> None:
        if not table.blind and table.stage != "reshuffle":
            raise Fault("out_of_place", "No reshuffle is due")
        self._reshuffles += 1
        if reshuffled != Reshuffled(self._hand, self._reshuffles):
            raise Fault("out_of_place", f"This should be reshuffle {self._reshuffles} of hand {self._hand}")
        if secret is None:
            self.withheld_at = self.withheld_at or seq
            return
        _shaped(secret, _Stock)
        if not table.blind and secret != next_reshuffle(table)[1]:
            raise Fault("bad_shuffle", "The new stock is not in the order that follows from the seed")

    def require_secrets(self) -> None:
        if self.withheld_at:
            raise Fault(
                "missing_secret", f"Hand {self._hand} is scored, so this entry needs its secret", self.withheld_at
            )


def _shaped(secret: Secret, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(secret, shape)
    except (msgspec.ValidationError, UnicodeError):
        raise Fault("bad_data", f"The secret must hold exactly: {', '.join(shape.__struct_fields__)}") from None
