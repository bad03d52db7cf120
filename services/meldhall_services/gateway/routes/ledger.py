"""The ledger: its eras, checkpoint, tiles, leaves and feed, and the proof of a table or a tournament."""

from functools import partial
from typing import Annotated, Any, cast

from litestar import Response, get
from litestar.params import HeaderParameter, PathParameter, QueryParameter
from msgspec import Raw, Struct, json

from meldhall.ledger.checkpoints import log_key
from meldhall.ledger.eras import Cause, Era
from meldhall.ledger.tiles import tile_at
from meldhall.reading.damaged import stored_type
from meldhall.reading.ledger import tile_bytes
from meldhall.store.interface import Store
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import StreamType
from meldhall.table.leaf import MATCHES
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.feeds import sse
from meldhall_services.gateway.http.bodies import LARGEST_NUMBER
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, context_of
from meldhall_services.gateway.routes.downloads import charge_reading
from meldhall_services.gateway.routes.tables.seats import TableId
from meldhall_services.gateway.routes.tournaments.access import TournamentId

BYTES = "application/octet-stream"
MOST_LEAVES = 1_000
MOST_GAMES = 100

Origin = Annotated[
    str | None, QueryParameter(max_length=200, description="The origin that you know. An old one gets 409 `new_era`")
]
From = Annotated[int, QueryParameter(name="from", ge=0, le=LARGEST_NUMBER, description="The index of the first leaf")]
LastIndex = Annotated[
    int | None, HeaderParameter(name="Last-Event-ID", ge=0, le=LARGEST_NUMBER, description="The index to resume after")
]
Witnessed = Annotated[bool, QueryParameter(description="The one with the most cosignatures, rather than the latest")]
TilePath = Annotated[str, PathParameter(max_length=100, description="Such as `0/000.p/12` or `entries/x001/234`")]


class LedgerEra(Struct, frozen=True):
    """`inherited` counts the leaves that it began with. An earlier era's `size` counts those that it handed on."""

    origin: str
    vkey: str
    size: int
    inherited: int
    began_at: int
    cause: Cause


class LedgerWitness(Struct, frozen=True):
    """`size` is that of the latest checkpoint which it has cosigned in this era."""

    name: str
    vkey: str
    size: int | None


class Ledger(LedgerEra, frozen=True):
    """`eras` are the earlier ones, oldest first. `matches` counts the finished matches of each game."""

    eras: list[LedgerEra]
    witnesses: list[LedgerWitness]
    matches: dict[str, int]


class IndexedLeaf(Struct, frozen=True):
    """Pass over a leaf's `type`, or a field, that you do not know."""

    index: int
    leaf: dict[str, Any]


class Leaves(Struct, frozen=True):
    """`next` is the index to ask for next, also when there are no more leaves yet."""

    leaves: list[IndexedLeaf]
    next: int
    origin: str


@get("/v1/ledger", summary="The ledger", tags=["ledger"], responses=documented(409))
async def about(request: Asking, origin: Origin = None) -> Ledger:
    backend = context_of(request).backend
    eras = await backend.ledger.eras(origin)
    sizes = [*(era.inherited for era in eras[1:]), await backend.store.ledger.size()]
    *earlier, present = map(_era_fields, eras, sizes)
    cosigned = await backend.ledger.cosignatures(eras[-1])
    witnesses = [
        LedgerWitness(key.name, str(key), max((size for size in cosigned if str(key) in cosigned[size]), default=None))
        for key in (witness.key for witness in backend.ledger.witnesses)
    ]
    return Ledger(*present, [LedgerEra(*each) for each in earlier], witnesses, await matches_by_game(backend.store))


async def matches_by_game(store: Store) -> dict[str, int]:
    counts = await store.derived.page(MATCHES.name, "", MOST_GAMES)
    return {rules: json.decode(count) for rules, count in counts.items()}


def _era_fields(era: Era, size: int) -> tuple[str, str, int, int, int, Cause]:
    return era.origin, str(log_key(era.origin, era.key)), size, era.inherited, era.began_at, era.cause


@get(
    "/v1/ledger/checkpoint",
    summary="The checkpoint",
    tags=["ledger"],
    media_type="text/plain",
    responses=documented(409),
)
async def checkpoint(request: Asking, origin: Origin = None, witnessed: Witnessed = False) -> str:
    """As C2SP's `tlog-checkpoint`, with any cosignatures."""
    ledger = context_of(request).backend.ledger
    era = await ledger.era(origin)
    return str(await (ledger.best_witnessed(era) if witnessed else ledger.latest(era)))


@get("/v1/ledger/tile/{tile:path}", summary="A tile", tags=["ledger"], media_type=BYTES, responses=documented(404, 409))
async def tile(request: Asking, tile: TilePath, origin: Origin = None) -> Response[bytes]:
    """As C2SP's `tlog-tiles`. No tile may be cached, since a new era has others at the same addresses."""
    backend, wanted = context_of(request).backend, tile_at(tile.removeprefix("/"))
    charge_reading(request, wanted.width if wanted else 0)
    found = await tile_bytes(backend.store, wanted) if wanted else None
    await backend.ledger.era(origin)
    if found is None:
        raise Refusal("no_such_tile", "The ledger has no such tile")
    return Response(found, media_type=BYTES)


@get("/v1/ledger/leaves", summary="A page of leaves", tags=["ledger"], responses=documented(409))
async def leaves(
    request: Asking,
    start: From = 0,
    limit: Annotated[int, QueryParameter(ge=1, le=MOST_LEAVES)] = 100,
    origin: Origin = None,
) -> Leaves:
    backend = context_of(request).backend
    stored = await backend.store.ledger.leaves(start, limit)
    charge_reading(request, len(stored))
    era = await backend.ledger.era(origin)
    page = [IndexedLeaf(each.index, cast(dict[str, Any], Raw(each.leaf))) for each in stored]
    return Leaves(page, start + len(page), era.origin)


@get("/v1/ledger/feed", summary="Every leaf", tags=["ledger"], media_type=sse.MEDIA_TYPE, responses=documented(409))
async def feed(
    request: Asking, start: From = 0, last: LastIndex = None, origin: Origin = None
) -> sse.EventStream[IndexedLeaf]:
    """Each event is `{index, leaf}`, with its index as id. A new era ends the feed with the problem `new_era`."""
    context = context_of(request)
    era = await context.backend.ledger.era(origin)
    start = start if last is None else last + 1
    return sse.EventStream(
        request, partial(context.backend.ledger_feed.relay, era.origin, start, context.client(request))
    )


as_proof = partial(
    get, summary="Proof that it is in the ledger", media_type="text/plain", responses=documented(404, 409)
)


@as_proof("/v1/tables/{table:str}/proof", tags=["tables"])
async def table_proof(request: Asking, table: TableId) -> str:
    """As C2SP's `tlog-proof`, with the leaf as `extra`."""
    return await proof_of(request, table, TABLE)


@as_proof("/v1/tournaments/{tournament:str}/proof", tags=["tournaments"])
async def tournament_proof(request: Asking, tournament: TournamentId) -> str:
    """As C2SP's `tlog-proof`, with the leaf as `extra`. Its log's hashes cover those of its tables."""
    return await proof_of(request, tournament, TOURNAMENT)


async def proof_of(request: Asking, stream: str, stream_type: StreamType[Any]) -> str:
    backend = context_of(request).backend
    if await stored_type(backend.store, stream) is not stream_type:
        raise unknown(stream_type.noun)
    if leaf := (await backend.store.ledger.leaves_of([stream])).get(stream):
        return str(await backend.ledger.proof(await backend.ledger.era(), leaf))
    if not await backend.store.ledger.was_played_here(stream):
        raise Refusal("imported", f"This {stream_type.noun} was imported, so it is not in this server's ledger")
    raise Refusal("no_leaf", f"A {stream_type.noun} enters the ledger a second or two after it has ended")


ROUTES = (about, checkpoint, tile, leaves, feed, table_proof, tournament_proof)
