"""Players' luck over many tables, in figures and in words that accuse nobody."""

from collections.abc import Callable, Hashable
from math import floor, log10

from msgspec import Struct

from meldhall.luck.evidence import Luck
from meldhall.luck.tables import TableLuck
from meldhall.names.spelling import name_key
from meldhall.table.events import Player
from meldhall.tournament.state import Tournament

ONE_IN = 100  # checks of honest players that mark anybody, at most
LONGEST_ODDS = 10**9
USUAL_AMONG = 1_000  # players, from whom an account that is checked by itself is taken to have been singled out
MOST_AMONG = 100_000_000
FEW_DRAWS = 500  # a player, under which one who sees the stock is unlikely to be marked

Identity = tuple[Hashable, str]  # what tells a player from all others, and their name


class PlayerLuck(Struct, frozen=True):
    """`rank` is the mean share of the stock that the card drawn was better than, of which a half is to be expected.

    `choice_rank` is the same for the `choices` between pile and stock: the share of the stock's cards with which on
    top they would have turned out worse. `chance` is at most how often any of the report's `among` honest players
    would seem as lucky, and `unusual` says that it is 1 in 100 or less.
    """

    name: str
    matches: int
    draws: int
    rank: float
    choices: int
    choice_rank: float
    chance: float
    unusual: bool


class LuckReport(Struct, frozen=True):
    """`players` has the least likely first, and `words` says what it all means.

    `tables` and `hands` count what was read. While `pending` tables are still to be read, ask again. Those that are
    `unsound` fail their audit and those that are `left_out` are past the limit, and neither count.
    """

    players: list[PlayerLuck]
    among: int
    tables: int
    hands: int
    pending: int
    unsound: int
    left_out: int
    words: list[str]


def identity(player: Player, tournaments: dict[str, Tournament]) -> Identity:
    """A club's member is one player through all its events, an account wherever it plays, and a guest by name."""
    stream, _, number = (player.player or "").rpartition("/")
    account, name = player.account or None, player.name
    if (tournament := tournaments.get(stream)) and number.isdecimal() and int(number) <= len(tournament.contestants):
        entrant = tournament.contestants[int(number) - 1]
        if entrant.member and tournament.plan.club:
            return (tournament.plan.club.id, entrant.member), entrant.name
        account, name = entrant.account or account, entrant.name
    return ("account", account) if account else ("name", name_key(name)), name


class Survey:
    """Adds up tables. `who` says who a seat's player is, or None for one who is not being looked at."""

    def __init__(self, who: Callable[[Player], Identity | None]) -> None:
        self._who = who
        self._players: dict[Hashable, tuple[str, int, Luck]] = {}
        self._tables = self._hands = self._unsound = 0

    def add(self, table: TableLuck | None) -> None:
        if table is None:
            self._unsound += 1
            return
        self._tables, self._hands = self._tables + 1, self._hands + table.hands
        met: set[Hashable] = set()
        for player, luck in table.players.items():
            if found := self._who(player):
                key, name = found
                _, matches, earlier = self._players.get(key, (name, 0, Luck()))
                self._players[key] = name, matches + (key not in met and table.hands > 0), earlier + luck
                met.add(key)

    def report(self, among: int = 1, pending: int = 0, left_out: int = 0) -> LuckReport:
        """It allows for all the players who have drawn or taken, or for `among` if that is more."""
        among = max(among, sum(luck.draws.count + luck.choices.count > 0 for _, _, luck in self._players.values()))
        players = [_line(name, matches, luck, among) for name, matches, luck in self._players.values()]
        players.sort(key=lambda each: (each.chance, not each.draws, -each.rank, each.name))
        words = _findings(players, among)
        if self._unsound:
            words.append(f"Tables that fail their audit are not counted: {self._unsound:,}.")
        if left_out:
            words.append(f"Only the latest tables are counted, which leaves out {left_out:,} or more.")
        return LuckReport(players, among, self._tables, self._hands, pending, self._unsound, left_out, words)


def odds(chance: float) -> str:
    """Rounded down to two figures, so that it never claims more than the bound."""
    one_in = floor(1 / max(chance, 1 / LONGEST_ODDS) + 1e-6)
    unit = 10 ** max(0, floor(log10(one_in)) - 1)
    return f"1 in {one_in // unit * unit:,}"


def _line(name: str, matches: int, luck: Luck, among: int) -> PlayerLuck:
    chance = max(luck.chance(among), 1 / LONGEST_ODDS)
    draws, choices = ((each.count, round(each.mean_rank, 4)) for each in (luck.draws, luck.choices))
    return PlayerLuck(name, matches, *draws, *choices, chance, chance <= 1 / ONE_IN)


def _findings(players: list[PlayerLuck], among: int) -> list[str]:
    draws = sorted(each.draws for each in players if each.draws or each.choices)
    if not draws:
        return ["There is nothing to weigh: no card has been drawn from the stock in a scored hand online."]
    anybody = "an honest player" if among == 1 else f"any of {among:,} honest players"
    if unusual := [each for each in players if each.unusual]:
        return [
            *(
                f"{each.name} has been unusually lucky with the stock. The chance that {anybody} would be so lucky "
                f"is at most {odds(each.chance)}."
                for each in unusual
            ),
            "That is a reason to look at the games and at who can reach the server. It does not show that anybody did "
            "wrong: rare luck does happen, and a fault in the dealing would look the same.",
        ]
    whose = "This luck is" if len(players) == 1 else "Everybody’s luck is"
    words = [f"{whose} within what chance may give {anybody}."]
    if draws[len(draws) // 2] < FEW_DRAWS:
        words.append(f"With under {FEW_DRAWS} draws a player, only very great luck could have stood out.")
    return words
