"""Tournaments as a type of stream."""

import msgspec

from meldhall.stream.stream_type import Listing, StreamType, account_key, listed_kind
from meldhall.tournament.events import EVENTS
from meldhall.tournament.evolve import evolve
from meldhall.tournament.owed import owed
from meldhall.tournament.state import Tournament
from meldhall.tournament.verifier import TournamentVerifier
from meldhall.tournament.views.overview import summary


def listing(tournament: Tournament) -> Listing:
    """Players are found by their tables, each of which names its tournament. An account finds its own."""
    shown = msgspec.json.encode(summary(tournament)).decode()
    kind, accounts = listed_kind("tournament", bool(tournament.plan.unlisted)), map(account_key, _accounts(tournament))
    return Listing(kind, tournament.plan.rules, bool(tournament.closed), tournament.created_at, tuple(accounts), shown)


def _accounts(tournament: Tournament) -> list[str]:
    return [each.account for each in tournament.contestants if each.account]


def named_tables(tournament: Tournament) -> list[str]:
    """Those that belong in its log, which a table that was given up or never opened does not."""
    given_up = {each.fixture.table for each in tournament.given_up}
    fixtures = (fixture for round_ in tournament.rounds for fixture in round_.fixtures)
    return [table for fixture in fixtures for table in fixture.streams if table not in given_up]


TOURNAMENT = StreamType(
    noun="tournament",
    events=EVENTS,
    evolve=evolve,
    owed=owed,
    summary=lambda tournament: (summary(tournament), _accounts(tournament)),
    listing=listing,
    verifier=TournamentVerifier,
    feature=None,
    parts=named_tables,
    part_prefix="-r",
)
