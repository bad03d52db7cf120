"""What must hold at every step of any match."""

from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace

from meldhall.rules import GAMES, move_of, parse_move, write_move
from meldhall.rules.board import Score
from meldhall.rules.match import with_bonuses
from meldhall.rules.moves import Discard, Draw, Drop, Fold, Knock, Pass, Raise, Resign, Swap, Take, may_become
from meldhall.rules.plays import Play, Resigned
from meldhall.stream.refusal import Refusal
from tests.rules import reference
from tests.rules.random_play import attempts, house_matches, house_rules, new_matches, settings, steps

OUTCOMES = {
    "basic": {"out", "rummy", "void"},
    "500": {"out", "stock_out", "void"},
    "vegas": {"settled", "void"},
    "gin": {"knock", "gin", "big_gin", "undercut", "void"},
    "indian": {"declared", "last_standing", "void"},
}
MIXED = {"basic": 6, "500": 4, "gin": 6, "indian": 0}
SEEDS = [0, *[pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 21)]]


@pytest.fixture(scope="module", params=SEEDS)
def seed(request):
    return request.param


@pytest.fixture(scope="module", params=[*GAMES, *[f"{name} with house rules" for name in GAMES if house_rules(name)]])
def histories(request, seed):
    """Whole matches, so that they end is tested too. Each is a list of (match, what happened, match after)."""
    name, _, house = request.param.partition(" ")
    count = max(len(settings(name)), 20 if name == "500" else 60)
    matches = house_matches(name, 40 if seed else MIXED[name], seed) if house else new_matches(name, count, seed)
    found = [list(steps(match, chance)) for match, chance in matches]
    return [history for history in found if history]


@pytest.fixture
def chance(seed):
    return next(new_matches("basic", 1, seed))[1]


def is_house(histories):
    return any(history[0][0].game.features for history in histories)


def every_step(histories, kind=object):
    return [step for history in histories for step in history if isinstance(step[1], kind)]


def some_positions(histories, chance, count, stages=("move",)):
    positions = [match for match, _, _ in every_step(histories) if match.stage in stages and match.hands]
    return chance.sample(positions, min(count, len(positions), 8 * len(histories) if is_house(histories) else count))


def answer(match, seat, move):
    try:
        return match.judge(seat, move)
    except Refusal as refusal:
        return refusal.code, refusal.message


def test_no_score_that_was_played_is_called_impossible(histories):
    for _, score, match in every_step(histories, Score):
        assert match.game.score_limits(len(score.points)).fault(score.points, 1) is None, (match.game, score)
        is_denied_bonuses = match.game.name == "gin" and match.game.features and any(match.departures)
        assert is_denied_bonuses or match.game.impossible(match.totals) is None, (match.game, match.totals)


def test_random_play_reaches_every_outcome(histories, seed):
    reached = {score.outcome for _, score, _ in every_step(histories, Score)}
    expected = OUTCOMES[histories[0][0][0].game.name]
    assert reached <= expected
    assert reached == expected or seed != 0 or is_house(histories)


def test_no_card_is_lost_or_doubled(histories):
    for history in histories:
        pack = None
        for before, happened, match in history:
            pack = sorted(before.pack) if happened == "deal" else pack
            if pack:
                board, hidden = match.board(), match.exposed()
                on_table = sum(board.melds, ()) if match.game.name in ("basic", "500") else ()
                aside = (board.wild,) if board.wild else ()
                assert sorted(sum(hidden.hands, hidden.house + hidden.stock + board.pile + on_table + aside)) == pack
                assert [spot.holds for spot in board.spots] == list(map(len, hidden.hands))
                assert board.stock == len(hidden.stock)


def test_the_table_holds_only_melds(histories):
    for match in [match for match, _, _ in every_step(histories, Score) if match.game.name in ("basic", "500")]:
        assert all(reference.lies_as_a_meld(meld, match.game.aces_high) for meld in match.board().melds)


def test_just_the_seat_to_move_has_moves_and_each_is_accepted(histories, chance):
    for match in some_positions(histories, chance, 800):
        seat = match.to_move
        legal = match.legal(seat)
        assert [other for other in range(len(match.totals)) if match.legal(other)] == [seat]
        assert not match.has_left(seat)
        assert len(set(legal)) == len(legal)
        assert Resign() not in legal
        for move in legal:
            assert parse_move(write_move(move)) == move
            assert getattr(match.judge(seat, move), "valid", True)


def test_a_move_is_refused_or_played_and_a_simple_one_that_is_played_is_listed(histories, chance):
    for match in some_positions(histories, chance, 300):
        seat = match.to_move
        for move in attempts(match, seat, chance):
            play = answer(match, seat, move)
            if isinstance(play, Play):
                assert match.judge(seat, move_of(play)) == play
                assert may_become(move, move_of(play))
                assert match.played(play).board()
                simple = isinstance(move, Draw | Discard | Pass | Drop | Raise | Fold) or move == Take()
                if simple or (isinstance(move, Knock) and not move.melds) or (isinstance(move, Swap) and move.on):
                    assert move in match.legal(seat)


def test_a_play_judged_again_from_its_own_words_is_the_same_play(histories):
    for match, play, _ in every_step(histories, Play):
        assert match.judge(play.seat, parse_move(write_move(move_of(play)))) == play


def test_replaying_what_the_log_keeps_gives_the_same_match(histories):
    for match, play, after in every_step(histories, Play):
        assert match.played(msgspec.json.decode(msgspec.json.encode(play), type=type(play))) == after
    for match, score, after in every_step(histories, Score):
        assert replace(match.scored(replace(score, sheet=())), last_score=score) == after


def test_the_least_moves_end_the_turn(histories, chance):
    for match in some_positions(histories, chance, 800):
        seat = match.to_move
        after = match.played(match.judge(seat, match.least_move()))
        if match.board().phase == "draw" and after.stage == "move":
            after = after.played(after.judge(seat, after.least_move()))
        assert after.to_move != seat or (match.board().phase, after.board().phase) == ("bet", "raise")


def test_a_sheet_adds_up_to_the_points(histories):
    for match, score, after in every_step(histories, Score):
        lines = {line.seat: sum(points for _, points in line.terms) for line in score.sheet}
        assert score.points == tuple(lines.get(seat, 0) for seat in range(len(match.totals)))
        assert set(lines) - {None} == (set() if score.outcome == "void" else set(match.dealt_in))
        totals = tuple(map(sum, zip(match.totals, score.points, strict=True)))
        assert after.totals == with_bonuses(totals, after.bonuses)
        assert not after.bonuses or (after.stage == "over" and max(totals) >= match.game.target)
        assert match.game.unit != "chips" or min(after.totals) >= 0


def test_a_match_ends_within_its_hands_and_a_resigner_never_wins(histories):
    for history in histories:
        end = history[-1][2]
        resigners = {play.seat for _, play, _ in history if isinstance(play, Resigned)}
        staying = [seat for seat in range(len(end.totals)) if not end.has_left(seat)]
        assert end.hands <= end.game.max_hands
        assert end.hands == Counter(type(happened) for _, happened, _ in history)[Score]
        assert not resigners & set(end.winners)
        assert bool(end.winners) >= bool(staying)
        assert all(end.places[seat] < end.places[resigner] for seat in staying for resigner in resigners)


def redealt(match, viewer, chance):
    """The same match, but for a shuffle among all the places that the viewer cannot see."""
    hand = match.hand
    unseen = [seat for seat in range(len(hand.held)) if seat != viewer or not match.shown(seat)]
    house = match.exposed().house
    hidden = [card for seat in unseen for card in hand.held[seat]] + [*hand.stock, *house]
    cards = iter(chance.sample(hidden, len(hidden)))

    def like(old):
        return tuple(next(cards) for _ in old)

    changes = {"held": tuple(like(held) if seat in unseen else held for seat, held in enumerate(hand.held))}
    changes |= {"stock": like(hand.stock)} | ({"house": like(house)} if house else {})
    if getattr(hand, "taken", None) and viewer != hand.to_move:
        changes["had_twin"] = not hand.had_twin
    if getattr(hand, "drawn", None) and viewer != hand.to_move:
        changes["drawn"] = changes["held"][hand.to_move][-1]
    return replace(match, hand=replace(hand, **changes))


def test_cards_that_a_viewer_may_not_know_change_nothing_for_that_viewer(histories, chance):
    for match in some_positions(histories, chance, 300, stages=("move", "reshuffle")):
        viewer = chance.choice((match.hand.to_move, chance.randrange(len(match.totals))))
        other = redealt(match, viewer, chance)
        moves = [*match.legal(viewer), *attempts(match, viewer, chance)]

        def seen(match, viewer=viewer, moves=moves):
            answers = [answer(match, viewer, move) for move in moves]
            least = match.least_move() if viewer == match.to_move else None
            return match.board(), match.shown(viewer), match.arrangement(viewer), match.legal(viewer), least, answers

        assert seen(other) == seen(match)
