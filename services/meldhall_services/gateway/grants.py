"""Checking that the entry which gave a token out is still in the store.

A token's HMAC shows only that the server once made it. A restore may since have lost its entry, and given the same seat
or player number to somebody else. So the token's nonce must match the one in the stored entry.
"""

import secrets
from collections.abc import Set

from cachetools import FIFOCache

from meldhall.club.events import Office
from meldhall.club.state import Club, Person
from meldhall.reading.histories import Histories
from meldhall.stream.refusal import Refusal
from meldhall.table.state import Invitation, Table
from meldhall.table.stream_type import TABLE
from meldhall.tournament.state import Contestant, Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.accounts import Accounts
from meldhall_services.gateway.tokens import LINK, Claim

MOST_SEATS = 50_000  # whose tokens are known to be good, so that a move needs no read


def random_nonce() -> str:
    return secrets.token_hex(8)


def link_of(tournament: str, contestant: Contestant) -> Claim:
    return Claim(LINK, tournament, contestant.player, contestant.generation, contestant.link_nonce)


def holder_of(tournament: Tournament, claim: Claim, player: int | None = None) -> Contestant:
    """The contestant whose link or token this is. A seat's token has no player's number, so pass that as `player`."""
    number = player or claim.number
    if number > len(tournament.contestants) or claim.generation > tournament.contestant(number).generation:
        raise _lost()
    contestant = tournament.holder(number, claim.generation)
    given = contestant.link_nonce if claim.kind == LINK else contestant.claim_nonce if contestant.claimed else None
    if claim.nonce != given:
        raise _lost()
    return contestant


def person_of(club: Club, office: Office, claim: Claim) -> Person:
    """The member or secretary whose link or token this is. A secretary's token for an event is checked here too."""
    if claim.number > len(club.people(office)) or claim.generation > club.person(office, claim.number).generation:
        raise _lost()
    person = club.holder(office, claim.number, claim.generation)
    if claim.nonce != person.nonce:
        raise _lost()
    if person.account and person.account != (claim.session and claim.session.account):
        raise Refusal(
            "link_claimed", "An account has claimed this link: sign in to it, or ask a secretary for a new link"
        )
    return person


def invitation_of(table: Table, claim: Claim) -> Invitation:
    """The seat's current invitation, used or not. Raises `Refusal` unless the claim is for that one."""
    table.require_seat(claim.number)
    invitation = table.seat_states[claim.number].invitation
    if claim.generation < invitation.generation:
        raise Refusal("link_replaced", "The host has replaced this invitation; ask for the new one")
    if (claim.generation, claim.nonce) != (invitation.generation, invitation.nonce):
        raise _lost()
    return invitation


def require_host(table: Table, claim: Claim) -> None:
    if claim.nonce != (table.opened.nonce or ""):
        raise _lost()


class Seats:
    """Checks each seat's token once. If its link is replaced after that, the table itself refuses it."""

    def __init__(self, histories: Histories, accounts: Accounts) -> None:
        self._accounts = accounts
        self._histories = histories
        self._granted: FIFOCache[Claim, bool] = FIFOCache(MOST_SEATS)

    async def require_granted(self, claim: Claim) -> None:
        if claim.session:
            await self._accounts.require_lately_good(claim.session)
        if claim in self._granted:
            return
        table = (await self._histories.current(claim.stream)).of(TABLE)
        table.require_holder(claim.number, claim.generation)
        if table.opened.tournament:
            tournament = (await self._histories.current(table.opened.tournament)).of(TOURNAMENT)
            entrant = table.opened.seats[claim.number].player or ""
            holder_of(tournament, claim, int(entrant.rpartition("/")[2]))
        elif not table.seat_states[claim.number].sat or table.seat_states[claim.number].nonce != claim.nonce:
            raise _lost()
        self._granted[claim] = True

    def forget(self, tables: Set[str]) -> None:
        for claim in [claim for claim in self._granted if claim.stream in tables]:
            del self._granted[claim]


def _lost() -> Refusal:
    return Refusal("link_replaced", "This link was lost when the server was restored from a backup; ask for a new one")
