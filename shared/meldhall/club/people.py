"""When the registrar agrees to a change of a club's members or secretaries."""

from msgspec.structs import replace

from meldhall.club import events
from meldhall.club.state import Club, Person
from meldhall.names.likeness import TakenNames
from meldhall.names.spelling import checked_name
from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import MOST_MEMBERS

MOST_SECRETARIES = 100  # in all the club's time


def fitted(club: Club, change: Event) -> Event:
    match change:
        case events.PeopleAdded():
            return _added(club, change)
        case events.PersonRenamed(office, number, called):
            _unmerged(club, office, number)
            name, others = checked_name(called), [each for each in club.people(office) if each.number != number]
            _require_free(_taken(office, others), name)
            return replace(change, called=name)
        case events.PersonLeft(office, number):
            if _unmerged(club, office, number).left:
                raise Refusal("member_left", f"That {office} has left already")
            if office == "secretary" and len(club.present(office)) == 1:
                raise Refusal("last_secretary", "A club needs a secretary; add another first")
        case events.LinkRenewed(office, number):
            _unmerged(club, office, number)
        case events.LinkTaken(office, number, generation, account):
            if club.holder(office, number, generation).account:
                raise Refusal("link_claimed", "An account has claimed this link already; a secretary can replace it")
            if any(each.account == account for each in club.people(office)):
                raise Refusal("account_entered", f"Your account is that of another {office} of this club")
        case events.DuplicateMerged(kept, merged):
            if _unmerged(club, "member", kept) == _unmerged(club, "member", merged):
                raise Refusal("same_member", "Name two members")
    return change


def _added(club: Club, change: events.PeopleAdded) -> Event:
    office, most = change.office, MOST_MEMBERS if change.office == "member" else MOST_SECRETARIES
    if not change.people:
        raise Refusal("no_entrants", "There is nobody to add")
    if (had := len(club.people(office))) + len(change.people) > most:
        raise Refusal("club_full", f"A club's list of each {office} that it has had holds {most:,}, and has {had:,}")
    taken, people = _taken(office, list(club.people(office))), []
    for each in change.people:
        name = checked_name(each.name)
        _require_free(taken, name)
        taken.add(name, "twice in this list")
        people.append(replace(each, name=name))
    return replace(change, people=tuple(people))


def _taken(office: events.Office, people: list[Person]) -> TakenNames[str]:
    taken = TakenNames[str]()
    for each in people:
        if not each.merged:
            taken.add(each.name, f"{office} {each.number}" + ", who has left and can be brought back" * each.left)
    return taken


def _require_free(taken: TakenNames[str], name: str) -> None:
    if whose := taken.like(name):
        raise Refusal("name_taken", f"{name}, or a name very like it, is {whose}; tell namesakes apart by an initial")


def _unmerged(club: Club, office: events.Office, number: int) -> Person:
    found = club.person(office, number)
    if found.merged:
        raise Refusal("member_merged", f"Member {number} has been merged into member {found.merged}")
    return found
