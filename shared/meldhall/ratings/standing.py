"""One player's standing in one game, and what a match does to it."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from meldhall.ratings.model import Skill, rate, rounded_mean
from meldhall.ratings.results import Kind, Result, Seat

SETTLED_AFTER = 15  # matches; until then a rating is provisional
RECENT_MATCHES = 10  # that a leaderboard wants


class Tally(Struct, frozen=True, gc=False, array_like=True):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def after(self, place: int, rival: int) -> "Tally":
        return Tally(self.wins + (place < rival), self.draws + (place == rival), self.losses + (place > rival))

    def reversed(self) -> "Tally":
        return Tally(self.losses, self.draws, self.wins)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)


class Standing(Struct, frozen=True, gc=False, array_like=True):
    """`score` orders the leaderboard, and `recent` has the times of the last matches that counted for it.

    A person's score is rated with every bot's seat left out. Were it their rating, someone who had found a bot's
    weakness could raise it without limit, and then lose the few matches that the leaderboard asks for.
    """

    kind: Kind
    skill: Skill = Skill()
    tally: Tally = Tally()
    score: Skill = Skill()
    recent: tuple[int, ...] = ()
    at: int = 0  # of the latest match

    @property
    def provisional(self) -> bool:
        return self.tally.games < SETTLED_AFTER


def standings_after(result: Result, before: Mapping[str, Standing]) -> dict[str, Standing]:
    """Of the match's players. `before` lacks those who are new to the game."""
    players, people = result.players(), result.between_people()
    old = {player: before.get(player) or Standing(seat.kind) for player, seat in players.items()}
    skills = _rated(result.seats, {player: each.skill for player, each in old.items()})
    scores = {player: skills[player] for player, seat in players.items() if seat.kind == "bots"}
    if not scores and all(each.score == each.skill for each in old.values()):
        scores = skills  # the same sum, which need not be done twice
    elif len(people) > 1:
        scores |= _rated(people, {player: each.score for player, each in old.items()})
    new = {}
    for player, each in old.items():
        best_rival = min(seat.place for seat in result.seats if seat.player != player)
        tally = each.tally.after(players[player].place, best_rival)
        recent = tuple(sorted((*each.recent, result.at))[-RECENT_MATCHES:]) if player in scores else each.recent
        new[player] = Standing(each.kind, skills[player], tally, scores.get(player, each.score), recent, result.at)
    return new


def _rated(seats: Sequence[Seat], skills: Mapping[str, Skill]) -> dict[str, Skill]:
    """A house bot in several seats gets the mean of what each would get."""
    by_player: dict[str, list[Skill]] = {}
    after = rate([skills[seat.player] for seat in seats], [seat.place for seat in seats])
    for seat, skill in zip(seats, after, strict=True):
        by_player.setdefault(seat.player, []).append(skill)
    return {player: rounded_mean(each) for player, each in by_player.items()}
