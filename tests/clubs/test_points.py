"""A season's table, from finishes written out by hand."""

import pytest

from meldhall.season import events
from meldhall.season.events import Scoring
from meldhall.season.standings import standings
from meldhall.season.state import Season, applied


def season_of(scoring, *evenings):
    """An evening lists its finishes as (member or None, place, wins), and with a fourth item the disqualified."""
    season = Season("season-a", events.SeasonOpened(1, (), "club-a", "Club", "Winter", scoring), 0, "")
    for number, evening in enumerate(evenings):
        id_ = f"season-a-e{number}"
        finishes = tuple(
            events.Finish(player, member, f"P{player}", place, wins, bool(out))
            for player, (member, place, wins, *out) in enumerate(evening, 1)
        )
        season = applied(season, events.EventAdded(id_, "Evening", "gin"), 0)
        season = applied(season, events.EventCounted(id_, 1, "", finishes, ()), 0)
    return season


def table(season):
    return [(each.place, each.member, each.hundredths / 100) for each in standings(season)]


TIED = [(None, 1, "3"), (1, 2, "5/3"), (2, 2, "5/3"), (3, 2, "5/3"), (4, 5, "-1/2"), (5, 6, "2", "disqualified")]


@pytest.mark.parametrize(
    ("scoring", "points"),
    [
        (Scoring(), [4, 4, 4, 2, 0]),  # the guest takes the 6, and three share 5, 4 and 3
        (Scoring(places=(10, 6, 4)), [3.33, 3.33, 3.33, 0, 0]),
        (Scoring(places=(10, 6, 5), coming=1), [4.67, 4.67, 4.67, 1, 0]),
        (Scoring("match", win=2, coming=2), [5.33, 5.33, 5.33, 1, 0]),
    ],
)
def test_a_tie_shares_its_points_and_a_guest_keeps_their_place(scoring, points):
    assert [row[2] for row in table(season_of(scoring, TIED))] == points


def test_only_the_best_count_and_equal_points_share_a_place():
    first, second, third = (
        [(1, 1, "0"), (2, 2, "0")],
        [(2, 1, "0"), (3, 2, "0"), (1, 3, "0")],
        [(3, 1, "0"), (1, 2, "0")],
    )
    season = season_of(Scoring(places=(5, 3, 1), best=2), first, second, third)
    assert table(season) == [(1, 1, 8), (1, 2, 8), (1, 3, 8)]
    assert [each.spare for each in standings(season)] == [{2}, set(), set()]


def test_mergers_follow_one_another_and_one_event_counts_once():
    season = season_of(Scoring(places=(5, 3)), [(1, 1, "0"), (2, 2, "0")], [(3, 1, "0")])
    for kept, gone in (2, 1), (3, 2):
        season = applied(season, events.MembersMerged(kept=kept, merged=gone, author="Sam"), 0)
    assert table(season) == [(1, 3, 10)]
