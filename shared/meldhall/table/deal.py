"""The deals and reshuffles that follow from a table's seed. The dealer makes them, and the audit makes them again."""

from meldhall.log.shuffle import first_dealer, hand_seed, shuffled_pack, shuffled_pile
from meldhall.stream.event import Secret
from meldhall.table.events import Dealt, Reshuffled
from meldhall.table.state import Table


def next_deal(table: Table, link: str) -> tuple[Dealt, Secret]:
    match = table.match
    hand = match.hands + 1
    seed = hand_seed(table.id, hand, link, table.entropies)
    dealer = match.next_dealer(first_dealer(seed, len(table.seat_states)) if hand == 1 else 0)
    cards = shuffled_pack(seed, match.pack)
    return Dealt(hand, dealer, *match.face_up(dealer, cards)), {"link": link, "cards": list(cards)}


def next_reshuffle(table: Table) -> tuple[Reshuffled, Secret]:
    assert table.link
    match = table.match
    count = match.reshuffles + 1
    seed = hand_seed(table.id, match.hands, table.link, table.entropies)
    return Reshuffled(match.hands, count), {"cards": list(shuffled_pile(seed, count, match.to_reshuffle))}
