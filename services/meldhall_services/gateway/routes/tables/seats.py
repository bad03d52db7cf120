"""Who is asking at a table, what they see, and how their moves are sent."""

from dataclasses import dataclass
from time import perf_counter
from typing import Annotated

from litestar.params import PathParameter
from msgspec import Meta, Struct
from msgspec.structs import replace

from meldhall.log.entry import STREAM_ID, Hex32
from meldhall.log.seat_keys import Hex64, MoveText, Rekey
from meldhall.rules.notation import parse_move, write_move
from meldhall.rules.plays import Seat
from meldhall.stream.ending import Ending
from meldhall.table.commands import MakeMove, SignedMove, move_order
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.table.view import View, public_view, seat_view
from meldhall_services.gateway import metrics
from meldhall_services.gateway.feeds.audience import Viewer
from meldhall_services.gateway.feeds.sse import LARGEST_SEQ
from meldhall_services.gateway.route_context import Asking, RouteContext, bearer, context_of
from meldhall_services.gateway.tokens import SEAT, Claim

Seq = Annotated[int, Meta(ge=0, le=LARGEST_SEQ)]
TableId = Annotated[str, PathParameter(pattern=f"^{STREAM_ID}$", max_length=64, description="The table's id")]


class RekeyRequest(Rekey, frozen=True, forbid_unknown_fields=True):
    """`sig` is the present key's signature of `["meldhall/1/key",table,seat,hand_overs,key]` as canonical JSON."""


class MoveRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`after` is the seq of the view that the move answers; `move` is in record notation, such as `discard 5h`.

    A seat that has a key adds `sig`, its signature of `["meldhall/1/move",table,seat,after,hash,move]` as canonical
    JSON. `hash` is the view's, or for a resignation its `signing.sat_hash`. With `rekey`, the key that it names signs.
    While the view has `signing.may_give_key`, `key` gives the seat the key that signs.
    """

    after: Seq
    move: MoveText
    sig: Hex64 | None = None
    rekey: RekeyRequest | None = None
    key: Hex32 | None = None


@dataclass(frozen=True)
class TableViewer(Viewer):
    """A seat, or with none a spectator. The operator and the holder of an invitation are spectators."""

    seat: Seat | None = None
    generation: int = 0
    correction: Ending | None = None  # of a table that had ended when the viewer came

    @classmethod
    def of(cls, claim: Claim | None) -> "TableViewer":
        return cls(claim.number, claim.generation) if claim and claim.kind == SEAT else cls()

    def require(self, table: Table) -> None:
        if self.seat is not None:
            table.require_holder(self.seat, self.generation)

    def view(self, table: Table, now: int) -> View:
        return self.own_view(table, public_view(table, now))

    def public_view(self, table: Table, now: int) -> View:
        return public_view(table, now)

    def own_view(self, table: Table, public: View) -> View:
        self.require(table)
        if self.correction:
            public = replace(public, ending=self.correction)
        return public if self.seat is None else seat_view(table, self.seat, public)

    def is_over(self, table: Table) -> bool:
        return table.ended is not None


async def own_seat_at(request: Asking, table: str) -> tuple[Table, Claim]:
    """For a route that takes only a seat's token, and sends the table no command that would check it."""
    context = context_of(request)
    claim = context.require(bearer(request), table, SEAT)
    await context.backend.seats.require_granted(claim)
    state = (await context.backend.histories.current(table)).of(TABLE)
    state.require_holder(claim.number, claim.generation)
    return state, claim


async def make_move(context: RouteContext, seat: Claim, request: MoveRequest) -> int:
    """An unsigned move is written anew, so that two spellings of it are one command."""
    began = perf_counter()
    await context.backend.seats.require_granted(seat)
    after, parsed = request.after, parse_move(request.move)
    move: MakeMove
    if request.sig or request.rekey or request.key:
        move = SignedMove(seat.number, after, request.move, seat.generation, request.sig, request.rekey, request.key)
    else:
        move = MakeMove(seat.number, after, write_move(parsed), seat.generation)
    try:
        return await context.backend.caller.ask(move_order(seat.stream, move))
    finally:
        metrics.MOVE_SECONDS.observe(perf_counter() - began)
