"""Erasing a finished table or tournament, or a closed account: whether it may be, what goes with it, and doing it."""

from collections.abc import AsyncIterator, Sequence

from msgspec import Struct, json

from meldhall.account.events import AccountClosed
from meldhall.account.stream_type import ACCOUNT
from meldhall.club.stream_type import CLUB
from meldhall.ledger.leaves import UNLISTED, erased_leaf
from meldhall.log.canonical import jcs
from meldhall.log.entry import write_entry
from meldhall.reading.corrections import tournament_if_any
from meldhall.reading.damaged import Damaged, StoredStream, parts_by_id, stored_stream, tombstone_of
from meldhall.reading.histories import Histories
from meldhall.reading.ledger import edge_of
from meldhall.season.stream_type import SEASON
from meldhall.store.erasures import PREFIX, Erasure
from meldhall.store.interface import Row, Store
from meldhall.store.ledger import StoredLeaf
from meldhall.stream.erasure import Tombstone
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import is_entry_of
from meldhall.stream.stream_type import listed_kind
from meldhall.table.stream_type import TABLE
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT

STREAMS_A_COMMIT = 20


class Target(Struct, frozen=True, gc=False):
    stream: str
    noun: str
    seq: int
    is_unlisted: bool


class ErasurePlan(Struct, frozen=True):
    """`whole` goes after its `tables`, so an erasure that was cut short can be asked for again.

    `tournament` and `season` are those whose logs hold its own.
    """

    whole: Target
    tables: tuple[Target, ...] = ()
    tournament: str | None = None
    season: str | None = None


async def plan_erasure(store: Store, histories: Histories, stream: str) -> ErasurePlan | Tombstone:
    """The tombstone if it has been erased already. Raises `Refusal` if it may not be, or not yet."""
    found = await stored_stream(store, histories, stream)
    if tombstone := tombstone_of(found):
        return tombstone
    if not found.seq:
        raise Refusal("unknown_stream", f"This store has no table, tournament or account {stream}")
    whole = await _target(store, found)
    if whole.noun == TABLE.noun:
        owner = None if isinstance(found, Damaged) else found.state.opened.tournament
        tournament = await tournament_if_any(histories, owner or stream.rpartition(TOURNAMENT.part_prefix or "")[0])
        if tournament and any(each.table == stream for each in tournament.online):
            raise Refusal("not_finished", f"The tournament {tournament.id} has yet to record the result of {stream}")
        return ErasurePlan(whole, (), tournament.id if tournament else None, await _season_of(histories, tournament))
    if whole.noun == ACCOUNT.noun:
        return ErasurePlan(whole)
    season = await _season_of(histories, await tournament_if_any(histories, stream), must_have_counted=True)
    tables = []
    for part in await parts_by_id(store, stream, [TOURNAMENT]):
        table = await stored_stream(store, histories, part)
        if isinstance(table, Damaged):  # the director may have given it up, so it need not have ended
            tables.append(Target(part, TABLE.noun, table.seq, whole.is_unlisted))
        elif table.stream_type is TABLE and table.state.opened.tournament == stream:
            tables.append(await _target(store, table))
        histories.drop(part)
    return ErasurePlan(whole, tuple(tables), None, season)


async def erase(store: Store, plan: ErasurePlan, at: int, author: str, reason: str) -> AsyncIterator[int]:
    """Yields the number of streams in each commit."""
    targets = [*plan.tables, plan.whole]
    for start in range(0, len(targets), STREAMS_A_COMMIT):
        batch = targets[start : start + STREAMS_A_COMMIT]
        while not await _try(store, batch, at, author, reason):  # the ledger has grown meanwhile
            pass
        yield len(batch)


async def _try(store: Store, targets: Sequence[Target], at: int, author: str, reason: str) -> bool:
    edge, ids = await edge_of(store, await store.ledger.size()), [each.stream for each in targets]
    done, heads, erasures = await store.erasures.among(ids), await store.heads(ids), []
    for each in targets:
        if each.stream in done:
            continue
        tombstone = Tombstone(each.noun, at, author, reason)
        entry = tombstone.entry(each.stream, heads[each.stream] + 1)
        leaf = jcs(erased_leaf(each.stream, at, is_account=each.noun == ACCOUNT.noun, is_unlisted=each.is_unlisted))
        row = Row(entry.seq, write_entry(entry).decode(), tombstone.secret(), None)
        stored = StoredLeaf(edge.size, leaf.decode(), edge.add(leaf), PREFIX + each.stream)
        erasures.append(Erasure(each.stream, row, entry.hash, stored))
    return not erasures or await store.erasures.erase(erasures)


async def _target(store: Store, found: StoredStream) -> Target:
    stream = found.stream
    leaf = (await store.ledger.leaves_of([stream])).get(stream)
    if isinstance(found, Damaged):
        target = await _damaged_target(store, found, json.decode(leaf.leaf)["type"] if leaf else None)
    else:
        assert found.stream_type
        noun, listing = found.stream_type.noun, found.stream_type.listing(found.state)
        target = Target(stream, noun, found.seq, listing.kind == listed_kind(noun, unlisted=True))
        if found.stream_type in (TABLE, TOURNAMENT, ACCOUNT) and not listing.ended:
            first = {TABLE: "`meldhall end` ends it", TOURNAMENT: "Its director closes it"}.get(found.stream_type)
            raise Refusal("not_finished", f"The {noun} {stream} is still open. {first or 'Its owner closes it'}")
        if found.stream_type in (TABLE, TOURNAMENT) and not leaf and await store.ledger.was_played_here(stream):
            raise Refusal("no_leaf", f"{stream} is not in the ledger yet. Let the server run for a moment first")
    if target.noun not in (TABLE.noun, TOURNAMENT.noun, ACCOUNT.noun):
        raise Refusal("not_erasable", f"Only a table, a tournament or an account can be erased, and {stream} is none")
    return target


async def _damaged_target(store: Store, found: Damaged, leaf_type: str | None) -> Target:
    """Its leaf shows that it had ended, or for an account its last entry."""
    if leaf_type == UNLISTED:
        guess = TOURNAMENT if found.parts else TABLE
        return Target(found.stream, (found.stream_type or guess).noun, found.seq, True)
    if leaf_type:
        return Target(found.stream, leaf_type, found.seq, False)
    [last] = (await store.read({found.stream: found.seq - 1}, 1))[found.stream]
    if is_entry_of(last.entry, AccountClosed):
        return Target(found.stream, ACCOUNT.noun, found.seq, False)
    raise Refusal("not_finished", f"{found.stream} cannot be replayed, and nothing shows that it has ended")


async def _season_of(histories: Histories, event: Tournament | None, must_have_counted: bool = False) -> str | None:
    """A season would wait for ever for an event that was erased before it had counted it."""
    if not event or not event.plan.club or not (id_ := event.plan.club.season):
        return None
    found = await histories.several([id_, event.plan.club.id])
    season, club = found.get(id_), found.get(event.plan.club.id)
    leg = season.state.legs.get(event.id) if season and season.stream_type is SEASON else None
    if must_have_counted and club and club.stream_type is CLUB and not (leg and (leg.counted or leg.dropped)):
        raise Refusal("not_finished", f"The season {id_} has yet to count {event.id}. Open the season's page first")
    return id_ if leg and not leg.dropped else None
