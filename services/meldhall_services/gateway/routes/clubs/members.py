"""A secretary's care of the members: adding, renaming, merging and removing them."""

from typing import Annotated

from litestar import post
from litestar.di import NamedDependency
from litestar.params import JSONBody, RawBody
from msgspec import Meta, Struct
from msgspec.structs import replace

from meldhall.club import events
from meldhall.entrants import Choices, Reading, examine
from meldhall.stream.refusal import Refusal
from meldhall.throttle.limits import Limits
from meldhall.tournament.plan import MOST_MEMBERS, MemberNumber
from meldhall_services.gateway.route_context import Asking, IdempotencyKey, context_of
from meldhall_services.gateway.routes.clubs import access
from meldhall_services.gateway.routes.clubs.access import PROBLEMS, ClubId, PersonNumber
from meldhall_services.gateway.routes.clubs.founding import NameRequest
from meldhall_services.gateway.routes.tables.play import Stored
from meldhall_services.gateway.routes.tournaments.lists import LIST_ROUTE, read_aside

MEMBERS = "/v1/clubs/{club:str}/members"


class MembersRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """With `skip_known`, a name that the club has already is passed over, and not refused."""

    members: Annotated[list[events.Newcomer], Meta(min_length=1, max_length=MOST_MEMBERS)]
    skip_known: bool = False


class MergeRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The member `keep` gets the results of `merge`, whose link stops working."""

    keep: MemberNumber
    merge: MemberNumber


@post(f"{MEMBERS}/reading", summary="Read a list of members, and say how", **LIST_ROUTE)
async def read_members(
    request: Asking, club: ClubId, body: RawBody, choices: NamedDependency[Choices], key: IdempotencyKey = None
) -> Reading:
    """As for a tournament's entrants. Nothing is stored."""
    await access.require_secretary(request, club)
    return await read_aside(request, examine, body, choices)


@post(MEMBERS, status_code=200, summary="Add members", responses=PROBLEMS, request_max_body_size=Limits.upload)
async def add_members(
    request: Asking, club: ClubId, data: JSONBody[MembersRequest], key: IdempotencyKey = None
) -> Stored:
    """All are added or none. They get the next numbers."""
    context, state = context_of(request), (await access.require_secretary(request, club)).club
    async with context.backend.share.turn(context.client(request)):
        people = [replace(each, name=access.allowed_name(context, each.name)) for each in data.members]
        if data.skip_known:
            known = state.names("member")
            people = [each for each in people if not known.like(each.name)]
    return await access.change(request, club, events.PeopleAdded("member", tuple(people)), key, data)


@post(f"{MEMBERS}/{{number:int}}/name", status_code=200, summary="Rename a member", responses=PROBLEMS)
async def rename_member(
    request: Asking, club: ClubId, number: PersonNumber, data: JSONBody[NameRequest], key: IdempotencyKey = None
) -> Stored:
    """Events that they have entered, and seasons that have ended, keep the name that they had."""
    await access.require_secretary(request, club)
    name = access.allowed_name(context_of(request), data.name)
    return await access.change(request, club, events.PersonRenamed("member", number, name), key)


@post(f"{MEMBERS}/{{number:int}}/leave", status_code=200, summary="Take a member off the list", responses=PROBLEMS)
async def remove_member(request: Asking, club: ClubId, number: PersonNumber, key: IdempotencyKey = None) -> Stored:
    """Their link stops working, and their results stay."""
    await access.require_secretary(request, club)
    return await access.change(request, club, events.PersonLeft("member", number), key)


@post(f"{MEMBERS}/{{number:int}}/link", status_code=200, summary="Replace a member's link", responses=PROBLEMS)
async def renew_member(request: Asking, club: ClubId, number: PersonNumber, key: IdempotencyKey = None) -> Stored:
    """It ends an account's claim, and brings back a member who had left."""
    await access.require_secretary(request, club)
    return await access.change(request, club, events.LinkRenewed("member", number), key)


@post("/v1/clubs/{club:str}/merge", status_code=200, summary="Merge two members", responses=PROBLEMS)
async def merge_members(
    request: Asking, club: ClubId, data: JSONBody[MergeRequest], key: IdempotencyKey = None
) -> Stored:
    """It cannot be undone, so two who came to the same event are refused. A season's audit flags it."""
    context, asker = context_of(request), await access.require_secretary(request, club)
    records = await context.backend.clubs.records(club, or_older=False)
    one, other = ({visit.event for visit in records.results.visits.get(each, ())} for each in (data.keep, data.merge))
    if data.keep != data.merge and (both := one & other):
        name = context.backend.moderation.shown(records.club.event(min(both)).planned.plan.name)
        raise Refusal("two_people", f"Both came to {name}, so they are two people")
    return await access.change(request, club, events.DuplicateMerged(data.keep, data.merge, asker.name), key)


ROUTES = (read_members, add_members, rename_member, remove_member, renew_member, merge_members)
