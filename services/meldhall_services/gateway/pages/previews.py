"""What a shared link says of itself: the page's title, and a description for a chat's preview.

None tells how play stands, which would spoil a delayed broadcast and go stale in a chat. Users' words are in the title
alone, where the page's script can mask them later. What the operator has hidden is not named, though its link opens.
"""

from collections.abc import Sequence
from typing import NamedTuple

from meldhall.account.state import Account
from meldhall.club.state import Club
from meldhall.rules.games import GAMES
from meldhall.season.events import SeasonOpened
from meldhall.table.state import Table
from meldhall.tournament.state import Tournament
from meldhall_services.gateway.moderation import Moderation

MOST_NAMES = 4


class Preview(NamedTuple):
    title: str = ""
    description: str = "Play Rummy, Gin and more with friends, strangers or a bot. No account is needed."
    listed: bool = True  # whether a search engine may list the page


def of_table(table: Table, moderation: Moderation) -> Preview:
    opened = moderation.masks.table(table).opened
    game = GAMES[opened.rules].title
    kind = "tournament game" if opened.tournament else "rated game" if opened.rated else "game"
    description = f"A {kind} of {game}."
    if moderation.is_hidden(table.id, opened.tournament):
        return Preview(game, description, listed=False)
    return Preview(f"{_versus([seat.name for seat in opened.seats])}, {game}", description, not opened.unlisted)


def of_tournament(tournament: Tournament, moderation: Moderation) -> Preview:
    plan = tournament.plan
    game = GAMES[plan.rules].title
    kind = "Swiss" if plan.format == "swiss" else plan.format
    description = f"A {kind} tournament of {game}, with its pairings and standings."
    if moderation.is_hidden(tournament.id):
        return Preview(f"{game} tournament", description, listed=False)
    return Preview(f"{moderation.shown(plan.name)}, {game} tournament", description, not plan.unlisted)


def of_player(account: Account, moderation: Moderation) -> Preview:
    kind = "bot" if account.bot else "player"
    return Preview(f"{moderation.shown(account.handle)}, Rummy {kind}", f"This {kind}’s ratings and games.")


def of_club(club: Club, moderation: Moderation) -> Preview:
    description = "A Rummy club, with its members, events and seasons."
    if moderation.is_hidden(club.id):
        return Preview("A club", description, listed=False)
    return Preview(f"{moderation.shown(club.name)}, Rummy club", description)


def of_member(club: Club, number: int, moderation: Moderation) -> Preview:
    name, description = club.member(number).name, "A member’s results at a Rummy club."
    if moderation.is_hidden(club.id):
        return Preview("A club’s member", description, listed=False)
    return Preview(f"{moderation.shown(name)}, member of {moderation.shown(club.name)}", description)


def of_season(opened: SeasonOpened, moderation: Moderation) -> Preview:
    description = "A Rummy club’s season, with its table and its events."
    if moderation.is_hidden(opened.club):
        return Preview("A season", description, listed=False)
    return Preview(f"{moderation.shown(opened.title)}, club season", description)


def _versus(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMES:
        return f"{' v '.join(names[: MOST_NAMES - 1])} and {len(names) - MOST_NAMES + 1} more"
    return " v ".join(names)
