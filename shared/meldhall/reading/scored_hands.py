"""A stored table's scored hands, a page at a time."""

from meldhall.analysis.scored_hands import Gatherer, ScoredHand, first_page
from meldhall.reading.rows import pages
from meldhall.store.interface import Store
from meldhall.stream.history import History, entries_in
from meldhall.throttle.cpu_share import Mapper


async def page_of_hands(store: Store, before: History, last: int, mapper: Mapper) -> list[ScoredHand]:
    """Those that follow a point between two hands, up to hand `last` at most."""
    gatherer, hands = Gatherer(before), list[ScoredHand]()
    async for rows in pages(store, before.stream, before.seq):
        found = await mapper(lambda row: gatherer.add(*next(entries_in([row]))), rows)
        hands += [hand for hand in found if hand and hand.hand <= last]
        if hands and (hands[-1].hand == last or len(first_page(hands)) < len(hands)):
            break
    return first_page(hands)
