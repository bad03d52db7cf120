"""What all games share: the deal, the turn, the end of a match, resigning, places and rulings."""

import pytest

from meldhall.rules import game, parse_move, start
from meldhall.rules.cards import PACK
from meldhall.rules.moves import Discard, Draw, LayOff, Meld, Resign, Take
from meldhall.stream.refusal import Refusal
from tests.rules.table import ANN, BO, CY, Table

TENS = "5h 6h 7h 9c 9d 9s Jd Qd Kd 2c", "8h Ac 2d 3s 4c 6d Ts Js Kc Kh"
SEVENS = "5h 6h 7h 9c 9d 9s 2c", "Ac Ad 2d 2h 3s 4c 6d", "Kc Kh Qs Js Td 8c 7s"


def dealt(rules, seats, totals=None, **options):
    """An unshuffled pack, dealt by the last seat."""
    match = start(game(rules, options), seats, totals)
    return match.dealt(match.next_dealer(seats - 1), match.pack)


def resigned(match, *seats):
    for seat in seats:
        match = match.played(match.judge(seat, Resign()))
    return match


def scored(match):
    return match.scored(match.score())


def code(call, *arguments):
    with pytest.raises(Refusal) as refused:
        call(*arguments)
    return refused.value.code


def nearly_won(rules="basic"):
    """Ann's next move, the discard, goes rummy for 120."""
    return Table(rules, *TENS, up="4d", stock="9h").play("Ann draw; Ann meld 5h 6h 7h, 9c 9d 9s 9h, Jd Qd Kd").match


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ("basic", {2: 10, 3: 7, 4: 7, 5: 6, 6: 6}),
        ("500", {2: 13, 3: 7, 4: 7, 5: 7, 8: 7}),
        ("vegas", {1: 3, 6: 3}),
        ("gin", {2: 10}),
        ("indian", {2: 13, 6: 13}),
    ],
)
def test_hand_sizes(rules, sizes):
    for seats, size in sizes.items():
        assert [spot.holds for spot in dealt(rules, seats).board().spots] == [size] * seats


def test_cards_go_singly_from_the_dealers_left_then_the_upcard_then_the_stock():
    fresh = start(game("basic"), 3)
    match = fresh.dealt(BO, PACK)
    assert match.exposed().hands == (PACK[1:21:3], PACK[2:21:3], PACK[0:21:3])
    assert (match.board().pile, match.exposed().stock) == (PACK[21:22], PACK[22:])
    assert (match.to_move, match.board().dealer, fresh.face_up(BO, PACK)) == (CY, BO, (PACK[21], None))


def test_a_seat_that_has_left_gets_no_cards_and_the_next_on_its_left_deals():
    match = resigned(start(game("basic"), 4), 3, 1)
    assert [match.next_dealer(first) for first in range(4)] == [0, 2, 2, 0]
    match = match.dealt(0, PACK)
    assert match.exposed().hands == (PACK[1:20:2], (), PACK[0:20:2], ())
    assert (match.to_move, match.dealt_in, match.board().spots[1].out) == (2, (0, 2), "not_dealt")


def test_there_is_nothing_to_see_before_the_first_deal():
    match = start(game("gin"), 2)
    assert (match.board(), match.exposed(), match.arrangement(ANN), match.to_move) == (None,) * 4
    assert match.shown(ANN) == match.legal(ANN) == match.winners == ()


def test_the_last_hand_stays_in_view_until_the_next_deal():
    table = Table("basic target=500", *TENS, up="9h").play("Ann take; Ann meld 5h 6h 7h, 9c 9d 9s 9h, Jd Qd Kd")
    assert table.board.taken == "9h"
    table.play("Ann discard 2c")
    assert (table.match.stage, table.board.phase, table.board.taken, len(table.board.melds)) == (
        "deal",
        "over",
        None,
        3,
    )
    assert " ".join(table.match.shown(BO)) == TENS[BO]


def test_a_turn_is_a_draw_or_a_take_and_then_a_discard():
    table = Table("basic", *SEVENS, up="4d", stock="9h")
    assert [table.refusal(f"Ann {move}") for move in ("discard 2c", "meld 5h 6h 7h")] == ["wrong_phase"] * 2
    table.play("Ann draw")
    assert [table.refusal(f"Ann {move}") for move in ("draw", "take")] == ["wrong_phase"] * 2
    assert table.refusal("Ann discard 4d") == "card_not_held"
    table.play("Ann discard 9h; Bo take")
    assert table.match.shown(BO)[-1] == table.last_play.card == "9h"
    assert table.refusal("Bo discard 9h") == "throw_back"
    assert "discard 9h" not in table.legal
    table.play("Bo discard Ac; Cy draw; Cy discard Kc; Ann draw; Ann discard 2c; Bo draw; Bo discard 9h")
    assert (table.to_move, table.board.pile) == ("Cy", ("4d", "Ac", "Kc", "2c", "9h"))


@pytest.mark.parametrize(
    ("rules", "own"),
    [
        ("basic", {"draw", "take", "discard", "meld", "layoff"}),
        ("500", {"draw", "take", "discard", "meld", "layoff", "pass", "take 2"}),
        ("vegas", {"bet", "raise", "fold"}),
        ("gin", {"draw", "take", "discard", "pass", "knock"}),
        ("indian", {"draw", "take", "discard", "declare", "drop"}),
    ],
)
def test_a_move_of_another_game_is_always_out_of_phase(rules, own):
    moves = ["draw", "take", "take 2", "pass", "drop", "raise", "fold", "bet 1", "meld Ac 3c 5c"]
    moves += [f"{verb} Ac" for verb in ("discard", "layoff", "knock", "declare")]
    match = dealt(rules, 2)
    for _ in range(4):
        for move in moves:
            if move not in own and (move.split()[0] not in own or move == "take 2"):
                assert code(match.judge, match.to_move, parse_move(move)) == "wrong_phase"
        match = match.played(match.judge(match.to_move, match.least_move()))


def test_the_match_comes_before_the_turn_and_the_turn_before_the_phase():
    table = Table("basic", *TENS, up="4d")
    assert table.refusal("Bo knock Qs") == "not_your_turn"
    assert table.refusal("Ann discard Qs") == "wrong_phase"
    table.play("Bo resign")
    assert [table.refusal(line) for line in ("Ann draw", "Bo draw", "Bo resign", "hand")] == ["match_over"] * 4


def test_a_move_between_hands_is_out_of_phase():
    assert Table("basic", players=2).refusal("Bo draw") == "wrong_phase"


def test_each_step_is_refused_at_the_wrong_stage():
    fresh, playing = start(game("basic"), 2), dealt("basic", 2)
    calls = [(playing.dealt, 0, PACK), (playing.reshuffled, PACK), (playing.score,), (fresh.least_move,)]
    calls += [(playing.scored, playing.voided().score()), (playing.voided().judge, ANN, Draw())]
    assert [code(*call) for call in calls] == ["wrong_phase"] * 6


def test_a_move_that_no_text_could_say_is_refused_like_any_other():
    match = Table("basic", *TENS, up="4d").play("Ann draw; Ann meld 5h 6h 7h").match
    moves = Discard("??"), Meld((("??",),)), Meld(()), Meld(((),)), LayOff(()), LayOff(("2c",), -1)
    codes = ["card_not_held", "card_not_held", "not_a_meld", "not_a_meld", "does_not_fit", "no_such_meld"]
    assert [code(match.judge, ANN, move) for move in moves] == codes
    assert [code(match.judge, seat, Resign()) for seat in (-1, 2)] == ["wrong_phase"] * 2
    takes = Take(0), Take(-1), Take(1, LayOff(("Ac",)))
    assert [code(dealt("500", 2).judge, ANN, take) for take in takes] == ["wrong_phase"] * 3


def test_at_max_hands_the_match_ends_as_it_stands_and_level_leaders_share_first_place():
    table = Table("basic max_hands=2 max_turns=1", *SEVENS, up="4d", scores="30 10 30").draw_and_discard(1)
    assert (table.result, table.match.stage, table.winners) == (("void", None, [0, 0, 0]), "deal", [])
    table.deal(*SEVENS, up="4d").draw_and_discard(1)
    assert (table.match.stage, table.match.places, table.winners) == ("over", (1, 3, 1), ["Ann", "Cy"])


@pytest.mark.parametrize(
    ("rules", "scores", "winners"),
    [
        ("basic", "99 0", None),
        ("basic", "100 0", ["Ann"]),
        ("basic scoring=penalty", "100 0 5", ["Bo"]),
        ("basic scoring=penalty", "100 100 5", ["Cy"]),
        ("basic scoring=penalty", "100 5 5", None),
        ("500", "499 -20", None),
        ("500", "500 510", ["Bo"]),
        ("500", "500 500 0", None),
        ("gin target=50", "49 50", ["Bo"]),
        ("indian", "100 100", None),
        ("indian", "101 100", ["Bo"]),
        ("indian", "105 101", ["Bo"]),
        ("indian target=201", "200 0", None),
        ("indian format=deals", "500 -500", None),
        ("vegas", "2", None),
        ("vegas", "1 0", ["Ann"]),
    ],
)
def test_the_end_is_tested_on_the_totals_as_they_stand(rules, scores, winners):
    table = Table(rules, players=len(scores.split()), scores=scores)
    assert (table.match.stage, table.winners) == (("over", winners) if winners else ("deal", []))


@pytest.mark.parametrize("rules", ["basic", "500", "vegas", "gin", "indian"])
@pytest.mark.parametrize("seat", [ANN, BO])
def test_a_resignation_that_leaves_one_player_voids_the_hand_and_ends_the_match(rules, seat):
    match = scored(resigned(dealt(rules, 2, (50, 60)), seat))
    assert (match.last_score.outcome, match.totals, match.stage, match.winners) == (
        "void",
        (50, 60),
        "over",
        (1 - seat,),
    )


@pytest.mark.parametrize(
    ("rules", "seats", "size", "pack"), [("basic", 3, 10, 52), ("500", 5, 7, 52), ("500", 3, 13, 52)]
)
def test_after_a_resignation_the_hand_is_void_and_the_deal_goes_by_the_players_left(rules, seats, size, pack):
    match = scored(resigned(dealt(rules, seats), ANN))
    assert (match.last_score.outcome, match.stage, len(match.pack), match.next_dealer(0)) == ("void", "deal", pack, BO)
    assert len(match.layout(BO).hands[BO]) == size


def test_a_seat_that_has_left_can_neither_move_nor_resign():
    table = Table("basic", players=3).play("Cy resign").deal(*TENS, None, up="4d")
    assert (table.refusal("Cy draw"), table.refusal("Cy resign")) == ("not_your_turn", "wrong_phase")


def test_a_resigners_total_no_longer_counts_towards_the_target():
    table = Table("basic scoring=penalty", players=3, scores="100 5 5").play("Ann resign").deal(None, *TENS, up="4d")
    table.play(f"{table.to_move} draw")
    match = table.match.voided()
    assert scored(match).stage == "deal"
    assert Table("500", players=3, scores="500 500 0").play("Ann resign").winners == ["Bo"]


def test_a_resignation_while_a_hand_awaits_its_score_is_judged_as_if_it_were_scored():
    won, goes_on = (nearly_won(rules) for rules in ("basic", "basic target=500"))
    won, goes_on = (match.played(match.judge(ANN, Discard("2c"))) for match in (won, goes_on))
    assert code(won.judge, ANN, Resign()) == "match_over"
    assert scored(resigned(goes_on, ANN)) == resigned(scored(goes_on), ANN)
    assert (scored(resigned(goes_on, ANN)).totals, scored(resigned(goes_on, ANN)).winners) == ((128, 0), (BO,))


def test_stayers_rank_above_those_put_out_and_those_above_resigners():
    match = resigned(start(game("indian", {"max_hands": 1}), 6, (0, 150, 101, 90, 50, 60)), 0)
    match = match.dealt(5, match.pack)
    for seat in (3, 4):
        match = match.played(match.judge(seat, parse_move("drop")))
    assert (scored(match).totals, scored(match).places) == ((0, 150, 101, 110, 70, 60), (6, 5, 4, 3, 2, 1))


def test_a_later_resigner_ranks_higher_unless_it_is_in_the_same_hand():
    totals = 900, 800, 700, 600, 500, 400
    between = resigned(start(game("vegas"), 6, totals), 0, 1)
    during = resigned(between.dealt(None, PACK), 2, 3)
    assert (between.places, during.places) == ((6, 5, 1, 2, 3, 4), (6, 5, 3, 4, 1, 2))
    again = scored(resigned(dealt("basic", 4, (90, 0, 0, 0)), 0))
    assert resigned(again.dealt(1, PACK), 1).places == (4, 3, 1, 1)


def test_a_lone_resigner_does_not_win():
    match = scored(resigned(dealt("vegas", 1), ANN))
    assert (match.stage, match.last_score.outcome, match.winners) == ("over", "void", ())


def test_a_voided_hand_scores_nothing_and_the_match_goes_on():
    match = scored(nearly_won().voided())
    assert (match.last_score.outcome, match.totals, match.stage, match.hands) == ("void", (0, 0), "deal", 1)
    assert match.voided() == match


def test_a_hand_that_has_ended_keeps_its_score_through_any_ruling():
    match = nearly_won().played(nearly_won().judge(ANN, Discard("2c")))
    assert scored(match.voided().last_hand().without([BO])).totals == (128, 0)


def test_after_the_call_of_the_last_hand_the_hand_is_played_out():
    match = nearly_won("basic target=500").last_hand()
    match = scored(match.played(match.judge(ANN, Discard("2c"))))
    assert (match.stage, match.totals, match.winners) == ("over", (128, 0), (ANN,))
    assert start(game("gin"), 2).last_hand().stage == "over"


def test_seats_that_forfeit_together_are_level_whatever_their_totals():
    assert start(game("basic"), 3, (50, 10, 0)).without([ANN, BO]).places == (2, 2, 1)
    nobody = scored(dealt("gin", 2, (50, 10)).without([ANN, BO]))
    assert (nobody.stage, nobody.places, nobody.winners) == ("over", (1, 1), ())


def test_one_seat_forfeits_just_as_it_resigns_and_only_once():
    match = dealt("indian", 4)
    assert match.without([ANN]) == resigned(match, ANN) == match.without([ANN]).without([ANN])
    over = match.voided().last_hand()
    assert scored(over).without([ANN]) == scored(over)


def test_a_forfeit_of_all_who_are_still_in_the_hand_voids_it():
    match = dealt("indian", 4)
    for seat in (ANN, BO):
        match = match.played(match.judge(seat, parse_move("drop")))
    assert (match.without([2, 3]).score().outcome, scored(match.without([2, 3])).stage) == ("void", "deal")
