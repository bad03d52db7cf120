"""What a club's counted events come to over all its seasons: ratings, each member's events, and head-to-head."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from meldhall.club.state import Club
from meldhall.ratings.model import Skill, rate, rounded_mean
from meldhall.rules.games import game
from meldhall.season.events import Meeting
from meldhall.season.state import Leg, Season


class Rated(Struct, frozen=True, gc=False):
    skill: Skill = Skill()
    matches: int = 0


class Visit(Struct, frozen=True, gc=False):
    """A member's event, and their rating in its game afterwards. `field` has each player's member and name."""

    season: str
    event: str
    entered_as: int  # the member's number then
    player: int
    place: int
    rating: int | None
    meetings: tuple[Meeting, ...]
    field: Mapping[int, tuple[int | None, str]]


class Results:
    """A fold, which goes on from where it was for as long as events are only added."""

    def __init__(self) -> None:
        self._reset(0)

    def _reset(self, mergers: int) -> None:
        self._mergers = mergers
        self._folded: list[tuple[str, int]] = []
        self._boards: dict[str, list[tuple[int, Rated]]] = {}
        self.ratings: dict[str, dict[int, Rated]] = {}  # by game and member
        self.visits: dict[int, list[Visit]] = defaultdict(list)  # oldest first
        self.met: dict[int, Counter[int]] = defaultdict(Counter)  # by member and opponent
        self.beat: dict[int, Counter[int]] = defaultdict(Counter)

    def catch_up(self, club: Club, seasons: Iterable[Season]) -> Iterator[None]:
        """Yields after each match, so that a caller can rest. If it is left unfinished, the next starts afresh."""
        legs = [(season.id, leg) for season in seasons for leg in season.legs.values() if leg.counted]
        legs = sorted((each for each in legs if not each[1].dropped), key=lambda each: each[1].counted_at)
        wanted = [(leg.counted.hash, len(leg.guests)) for _, leg in legs if leg.counted]
        if self._mergers != len(club.mergers) or self._folded != wanted[: len(self._folded)]:
            self._reset(len(club.mergers))
        self._mergers = -1
        for season, leg in legs[len(self._folded) :]:
            yield from self._add(club, season, leg)
            self._boards.clear()
        self._folded, self._mergers = wanted, len(club.mergers)

    def games(self) -> list[str]:
        """Those in which members have ratings, the one with most first."""
        return sorted(filter(self.ratings.get, self.ratings), key=lambda rules: -len(self.ratings[rules]))

    def board(self, rules: str) -> list[tuple[int, Rated]]:
        """By member, best first."""
        if rules not in self._boards:
            rated = self.ratings.get(rules, {}).items()
            self._boards[rules] = sorted(rated, key=lambda each: (-each[1].skill.mu, each[0]))
        return self._boards[rules]

    def _add(self, club: Club, season: str, leg: Leg) -> Iterator[None]:
        assert leg.counted
        members = {finish.player: club.member(member).number for member, finish in leg.members()}
        field = {each.player: (members.get(each.player), each.name) for each in leg.counted.finishes}
        played: dict[int, list[Meeting]] = defaultdict(list)
        ratings = self.ratings.setdefault(leg.rules, {}) if game(leg.rules).has_ratings else None
        for meeting in leg.counted.meetings:
            self._meet(meeting, members, ratings)
            for player in meeting.players:
                played[player].append(meeting)
            yield
        for entered_as, finish in leg.members():
            member, own = members[finish.player], tuple(played[finish.player])
            rating = ratings[member].skill.rating if ratings and member in ratings else None
            self.visits[member].append(
                Visit(season, leg.id, entered_as, finish.player, finish.place, rating, own, field)
            )

    def _meet(self, meeting: Meeting, members: dict[int, int], ratings: dict[int, Rated] | None) -> None:
        """Guests are left out, as if the members had played alone."""
        seats = zip(meeting.players, meeting.places, strict=True)
        places = {members[player]: place for player, place in seats if player in members}
        for member, place in places.items():
            for other in places.keys() - {member}:
                self.met[member][other] += 1
                self.beat[member][other] += place < places[other]
        if ratings is not None and len(places) > 1:
            before = [ratings.get(member, Rated()) for member in places]
            after = rate([each.skill for each in before], list(places.values()))
            for member, old, new in zip(places, before, after, strict=True):
                ratings[member] = Rated(rounded_mean([new]), old.matches + 1)
