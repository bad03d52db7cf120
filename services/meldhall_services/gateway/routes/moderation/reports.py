"""Reporting a name or a player, and the operator's list of reports."""

from typing import Annotated, Literal

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from meldhall.log.entry import StreamId
from meldhall.moderation.acts import MASK_LENGTH, MaskedText
from meldhall.moderation.reports import case
from meldhall.moderation.reports.stream_type import CASE
from meldhall.moderation.views import CaseView, case_view
from meldhall.names.handles import handle_key
from meldhall.names.spelling import checked_words
from meldhall.stream.command import command_id, order
from meldhall.stream.refusal import Refusal
from meldhall.tournament.events import Reason, RulingAuthor
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, bearer, context_of, key_or_random
from meldhall_services.gateway.routes import lobby
from meldhall_services.gateway.routes.moderation.acts import checked_signature
from meldhall_services.gateway.routes.moderation.subjects import kinds_of, require_game, tables_in_play
from meldhall_services.gateway.tokens import OPERATOR

PATH = "/v1/moderation/reports"
TAGS = ["moderation"]
CaseStatus = Annotated[Literal["open", "closed"], QueryParameter(description="Closed ones were settled or dismissed")]


class ReportRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Give a `name`, which may be a tournament's, or else a `player`, by handle or id.

    `where` is the id of the table, tournament or club at which it was seen. Only the operator reads the `note`.
    """

    category: case.Category
    name: MaskedText | None = None
    player: MaskedText | None = None
    where: StreamId | None = None
    note: case.NoteText | None = None


class Received(Struct, frozen=True):
    """It says nothing of other reports."""

    received: bool = True


class ClosingRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`report` is the `id` of an item in the list of open reports."""

    report: StreamId
    outcome: case.Outcome
    reason: Reason
    author: RulingAuthor = "operator"


@post("/v1/reports", summary="Report a name or a player", tags=TAGS, responses=documented(404))
async def report(request: Asking, data: JSONBody[ReportRequest], key: IdempotencyKey = None) -> Received:
    """Nothing is stored of who reports."""
    context = context_of(request)
    context.client_limits.reports.spend(context.client(request))
    backend = context.backend
    note = checked_words("The note", data.note, case.NOTE_LENGTH) if data.note and data.note.strip() else None
    subject = await _subject(backend, data)
    if data.where:
        await require_game(backend.store, data.where)
    stream = context.tokens.stream_id(
        case.PREFIX, command_id(bool(subject.player), subject.player or handle_key(subject.name))
    )
    command = case.FileReport(subject, case.Reported(data.category, data.where, note))
    await backend.caller.ask(order(stream, command, command_id(data, key_or_random(key))))
    return Received()


@get(PATH, summary="The reports, by name or player", tags=TAGS, responses=documented(403))
async def reports(
    request: Asking, status: CaseStatus = "open", before: lobby.Before = None, limit: lobby.PageSize = 20
) -> lobby.Page[CaseView]:
    """Newest first, by the first report of each or by its closing."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    ended: lobby.Status = "live" if status == "open" else "ended"
    page = await lobby.find(context, case.NOUN, case.Case, ended, None, None, before, limit)
    return lobby.Page(await _views(context.backend, page.items), page.next)


@post(
    f"{PATH}/close",
    status_code=200,
    summary="Settle or dismiss a report",
    tags=TAGS,
    responses=documented(403, 404, 409),
)
async def close(request: Asking, data: JSONBody[ClosingRequest], key: IdempotencyKey = None) -> CaseView:
    """This alone does nothing to the name or the player. A later report opens it again."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    backend, closing = context.backend, case.CaseClosed(data.outcome, *checked_signature(data.author, data.reason))
    (await backend.histories.current(data.report)).of(CASE)
    await backend.caller.ask(order(data.report, case.CloseCase(closing), command_id(data, key_or_random(key))))
    [closed] = await _views(backend, [(await backend.histories.current(data.report)).of(CASE)])
    return closed


async def _subject(backend: Backend, asked: ReportRequest) -> case.Subject:
    if asked.name is not None and asked.player is None:
        return case.Subject(checked_words("A name", asked.name, MASK_LENGTH))
    if asked.player is not None and asked.name is None:
        account = await backend.accounts.find(asked.player)
        return case.Subject(account.handle, account.id)
    raise Refusal("bad_request", "Report either a `name` or a `player`")


async def _views(backend: Backend, cases: list[case.Case]) -> list[CaseView]:
    await backend.moderation.refresh()
    places = {report.where for each in cases for report in each.reports if report.where}
    kinds = await kinds_of(backend.store, places)
    in_play = await tables_in_play(backend.store, list(places - kinds.keys()))
    return [case_view(each, backend.moderation.sanctions, kinds, in_play) for each in cases]
