"""The operator's acts, and the record of them."""

import re
from contextlib import suppress
from typing import Annotated

import msgspec
from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from meldhall.log.entry import STREAM_ID, Entry, read_entry
from meldhall.moderation import acts
from meldhall.moderation.decide import RecordAct
from meldhall.moderation.stream_type import MODERATION
from meldhall.moderation.views import ACTS, ActView, Verb, act_view, subject_of
from meldhall.names.spelling import NAME_LENGTH, checked_words
from meldhall.stream.command import command_id, order
from meldhall.stream.history import unknown
from meldhall.stream.stream_type import UnknownEvent
from meldhall.table.commands import Rule
from meldhall.table.events import Annulled
from meldhall.table.stream_type import TABLE
from meldhall.tournament.events import REASON_LENGTH, Reason, RulingAuthor
from meldhall_services.gateway.backend import Backend
from meldhall_services.gateway.feeds.sse import LARGEST_SEQ
from meldhall_services.gateway.http.errors import documented
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, bearer, context_of, key_or_random
from meldhall_services.gateway.routes import lobby
from meldhall_services.gateway.routes.moderation.subjects import kinds_of, require_game
from meldhall_services.gateway.seeking.matchmaker import MOST_WAITING
from meldhall_services.gateway.tokens import OPERATOR

PATH = "/v1/moderation/acts"
BeforeSeq = Annotated[str | None, QueryParameter(pattern="^[0-9]{1,9}$", description="A page's `next`")]


class ActRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`subject` is a name to mask or unmask; an id to hide, show or end; or else an account's handle or id.

    The author and the reason are for the operator alone, except that those of `end` go into the table's public log.
    """

    act: Verb
    subject: acts.MaskedText
    reason: Reason
    author: RulingAuthor = "operator"


@post(PATH, summary="Act as the operator", tags=["moderation"], responses=documented(403, 404, 409))
async def act(request: Asking, data: JSONBody[ActRequest], key: IdempotencyKey = None) -> ActView:
    """It holds at this gateway by the time of the answer, and at any other within a second or so."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    backend, (event, field) = context.backend, ACTS[data.act]
    author, reason = checked_signature(data.author, data.reason)
    if data.act == "end":
        seq = await _end(backend, data.subject, Annulled(author=author, reason=reason))
    else:
        done = event(author=author, reason=reason, **{field: await _subject(backend, field, data.subject)})
        seq = await backend.caller.ask(order(acts.STREAM, RecordAct(done), command_id(data, key_or_random(key))))
    [seen] = await _views(backend, seq - 1, 1)
    if seen.act == "suspend" and seen.stands:
        await _end_seeks(backend, seen.subject)
    return seen


@get(PATH, summary="The record of the operator's acts", tags=["moderation"], responses=documented(403))
async def record(request: Asking, before: BeforeSeq = None, limit: lobby.PageSize = 20) -> lobby.Page[ActView]:
    """Newest first."""
    context = context_of(request)
    context.require(bearer(request), "", OPERATOR.kind)
    head = (await context.backend.store.heads([acts.STREAM])).get(acts.STREAM, 0)
    last = min(head, int(before or LARGEST_SEQ) - 1)
    after = max(1, last - limit)  # the first entry is no act
    items = await _views(context.backend, after, last - after) if last > after else []
    return lobby.Page(items[::-1], str(after + 1) if after > 1 else None)


def checked_signature(author: str, reason: str) -> tuple[str, str]:
    return checked_words("The author", author, NAME_LENGTH), checked_words("The reason", reason, REASON_LENGTH)


async def _subject(backend: Backend, field: str, text: str) -> str:
    if field == "text":
        return checked_words("A name", text, acts.MASK_LENGTH)
    if field == "player":
        return (await backend.accounts.find(text)).id
    await require_game(backend.store, text)
    return text


async def _end(backend: Backend, table: str, ruling: Annulled) -> int:
    """Two streams are written. Both ids depend on the table alone, so asking again finishes the job after a crash."""
    if not re.fullmatch(STREAM_ID, table):
        raise unknown(TABLE.noun)
    seq = await backend.caller.ask(order(table, Rule(ruling), command_id(table, "ended by the operator")))
    stored = await backend.event_at(TABLE, table, seq)
    assert isinstance(stored, Annulled)
    ended = acts.TableEnded(stream=table, author=stored.author, reason=stored.reason)
    return await backend.caller.ask(order(acts.STREAM, RecordAct(ended), command_id(acts.STREAM, "ended", table)))


async def _end_seeks(backend: Backend, account: str) -> None:
    """Its own, and the challenges to it. Any that a crash leaves can no longer be matched, and lapse."""
    seeks, now = backend.store.seeks, backend.now()
    if own := await seeks.waiting("owner", account, now, MOST_WAITING):
        await seeks.end([seek.id for seek in own], "gone")
    if challenges := await seeks.waiting("target", account, now, MOST_WAITING):
        await seeks.end([seek.id for seek in challenges], "declined")


async def _views(backend: Backend, after: int, limit: int) -> list[ActView]:
    await backend.moderation.refresh()
    found: list[tuple[Entry, acts.AnyAct]] = []
    for row in (await backend.store.read({acts.STREAM: after}, limit)).get(acts.STREAM, ()):
        with suppress(msgspec.DecodeError, UnknownEvent):  # a damaged act has been logged, and counts for nothing
            entry = read_entry(row.entry)
            if isinstance(event := MODERATION.event(entry), acts.AnyAct):
                found.append((entry, event))
    streams = [subject_of(each) for _, each in found if hasattr(each, "stream")]
    kinds = await kinds_of(backend.store, streams)
    accounts = await backend.accounts.several([subject_of(each) for _, each in found if hasattr(each, "player")])
    handles = {account.id: account.handle for account in accounts.values()}
    return [act_view(entry, each, backend.moderation.sanctions, kinds, handles) for entry, each in found]
