import pytest

from meldhall.stream.command import Moment
from meldhall.table.commands import MakeMove, Rule
from meldhall.table.events import Annulled, HandVoided
from meldhall.table.owed import deadline
from meldhall.tournament import events
from meldhall.tournament.decide.director import decide
from meldhall.tournament.decide.scheduled import WakeWithTables
from meldhall.tournament.plan import Settings
from meldhall.tournament.views.rulings import sentence
from tests.tournament.evening import STREAM, Evening, refused


@pytest.fixture
def evening():
    """Players 1 and 3 at table 1 and players 2 and 4 at table 2, with the first hand dealt."""
    evening = Evening(4, tables=True, options={"max_hands": 5, "max_turns": 2, "target": 10_000})
    evening.start()
    evening.sit(1)
    evening.sit(2)
    return evening


def paused(evening):
    return [evening.table(number).paused for number in (1, 2)]


def finish_hand(evening, number):
    hand = evening.table(number).match.hands
    while (table := evening.table(number)).stage == "move" and table.match.hands == hand:
        move = "draw" if len(table.plays) % 2 == 0 else f"discard {table.match.shown(table.match.to_move)[-1]}"
        evening.do(MakeMove(table.match.to_move, table.seq, move), table.id)


def last_sentence(evening):
    return sentence(evening.state, evening.state.rulings[-1])


def test_a_tables_ruling_carries_the_author_and_reason_and_cites_the_tournament(evening):
    evening.rule(events.PauseOrdered, table=evening.table_id(2), author=" Dee  Rector ", reason="Spilt tea")
    (ruling,) = evening.table(2).rulings
    assert (ruling.author, ruling.reason, ruling.cites) == ("Dee Rector", "Spilt tea", evening.state.seq)
    assert (paused(evening), last_sentence(evening)) == ([False, True], "Paused table 2 of round 1")


def test_a_ruling_needs_a_reason(evening):
    with refused("bad_ruling"):
        evening.rule(events.PauseOrdered, reason=" ")


def test_resuming_all_lifts_the_pause_of_all_for_good(evening):
    evening.rule(events.PauseOrdered)
    assert paused(evening) == [True, True]
    with refused("no_change"):
        evening.rule(events.PauseOrdered)
    evening.rule(events.ResumeOrdered)
    evening.wait(10)
    assert paused(evening) == [False, False]


def test_rulings_that_were_lost_on_the_way_are_sent_again_and_count_once(evening):
    before = deadline(evening.table(1))
    evening.losing = True
    for ruling in events.PauseOrdered, events.ResumeOrdered, events.PauseOrdered:
        evening.rule(ruling)
    evening.rule(events.TimeGranted, seconds=30)
    assert paused(evening) == [False, False]
    evening.losing = False
    evening.wait(0)
    evening.wait(0)
    assert (paused(evening), deadline(evening.table(1))) == ([True, True], before + 30_000)


def test_no_round_starts_while_the_tournament_is_paused():
    evening = Evening(settings=Settings(auto_start=True))
    evening.start()
    evening.rule(events.PauseOrdered)
    evening.finish()
    with refused("paused"):
        evening.start()
    assert evening.rule(events.ResumeOrdered) == ["resume_ordered", "round_started"]


def test_time_for_one_player_goes_to_their_bank_alone(evening):
    evening.rule(events.TimeGranted, seconds=90, player=4)
    assert [seat_state.bank // 1000 for n in (1, 2) for seat_state in evening.table(n).seat_states] == [
        120,
        120,
        120,
        210,
    ]
    with refused("not_seated"):
        evening.rule(events.TimeGranted, seconds=90, player=4, table=evening.table_id(1))


def test_a_voided_hand_scores_nothing_and_the_next_is_dealt(evening):
    evening.rule(events.VoidOrdered, table=evening.table_id(1), hand=1)
    assert (evening.table(1).scored.outcome, evening.table(1).match.hands) == ("void", 2)


def test_an_order_to_void_that_comes_late_leaves_the_next_hand_alone(evening):
    evening.losing = True
    evening.rule(events.VoidOrdered, table=evening.table_id(1), hand=1)
    finish_hand(evening, 1)
    evening.losing = False
    evening.wait(2)
    assert (evening.table(1).rulings, evening.table(1).match.hands) == ((), 2)
    with refused("no_hand"):
        evening.do(Rule(HandVoided(hand=1, author="Dee", reason="Late")), evening.table_id(1))


@pytest.mark.parametrize("hand", [1, 3])
def test_only_the_hand_in_play_can_be_ordered_void(evening, hand):
    finish_hand(evening, 1)
    with refused("no_hand"):
        evening.rule(events.VoidOrdered, table=evening.table_id(1), hand=hand)


def test_without_a_clock_time_is_granted_only_before_the_first_deal():
    evening = Evening(2, tables=True, clock=None)
    evening.start()
    evening.rule(events.TimeGranted, seconds=60)
    assert (len(evening.table(1).rulings), last_sentence(evening)) == (1, "Ordered 60 seconds added at every table")
    evening.sit(1)
    with refused("no_clock"):
        evening.rule(events.TimeGranted, seconds=60)


def test_an_order_that_can_no_longer_be_carried_out_is_not_sent_again():
    evening = Evening(2, tables=True, clock=None)
    evening.start()
    evening.losing = True
    evening.rule(events.TimeGranted, seconds=60)

    def orders():
        return decide(evening.state, WakeWithTables(evening.histories), Moment(STREAM, evening.now)).orders

    assert len(orders()) == 1
    evening.sit(1)
    assert orders() == ()


def test_a_forfeit_loses_the_match(evening):
    evening.rule(events.ForfeitOrdered, table=evening.table_id(1), player=1)
    assert (evening.rows[1].score, evening.rows[3].score) == (0, 1)
    assert last_sentence(evening) == "Ordered Player 1 to forfeit at table 1 of round 1"
    with refused("not_in_play"):
        evening.rule(events.ForfeitOrdered, table=evening.table_id(1), player=3)


def test_an_opponent_who_has_not_sat_yet_wins_by_that_forfeit():
    evening = Evening(2, tables=True)
    evening.start()
    evening.rule(events.ForfeitOrdered, table=evening.table_id(1), player=1)
    assert [(row.player, row.rounds[0].how) for row in evening.rows.values()] == [(2, "forfeit_win"), (1, "no_show")]


def test_a_no_show_who_sits_after_the_forfeit_is_still_absent():
    evening = Evening(4, tables=True, seats=4, clock=None)
    evening.start()
    evening.sit(1, [0, 1])
    evening.wait(301)
    evening.sit(1, [2])
    players = evening.pairs[0]
    evening.rule(events.ForfeitOrdered, table=evening.table_id(1), player=players[1])
    assert evening.state.rounds[0].fixtures[0].result.absent == players[2:]
    assert evening.rows[players[2]].score == 0


def test_when_time_is_called_each_table_finishes_its_hand(evening):
    evening.rule(events.TimeCalled, round=1)
    finish_hand(evening, 1)
    assert [fixture.number for fixture in evening.state.unfinished] == [2]
    finish_hand(evening, 2)
    assert not evening.state.playing
    assert [evening.table(number).match.hands for number in (1, 2)] == [1, 1]


def test_a_replaced_link_locks_the_old_token_out_of_the_seat(evening):
    table = evening.table(1)
    seat = table.match.to_move
    evening.rule(events.LinkReissued, player=evening.pairs[0][seat])
    with refused("link_replaced"):
        evening.do(MakeMove(seat, table.seq, "draw"), table.id)
    evening.do(MakeMove(seat, table.seq, "draw", generation=1), table.id)
    assert len(evening.table(1).plays) == 1


def test_a_disqualified_player_forfeits_is_placed_last_and_comes_back_only_by_a_ruling(evening):
    evening.rule(events.ForfeitOrdered, table=evening.table_id(2), player=4)
    evening.rule(events.Disqualified, player=1)
    evening.rule(events.Disqualified, player=2)
    assert [(row.player, row.score) for row in evening.rows.values()] == [(3, 1), (4, 0), (2, 1), (1, 0)]
    assert evening.pair().tables == ((3, 4),)
    with refused("disqualified"):
        evening.attend(1)
    evening.rule(events.Reinstated, player=2)
    assert evening.state.offer.pairing.tables == ((2, 3),)


def test_a_penalty_comes_off_the_score_and_can_be_given_back():
    evening = Evening()
    evening.rule(events.Penalised, player=1, half_points=3)
    assert (evening.rows[1].score, last_sentence(evening)) == (-1.5, "Took 1.5 points from Player 1")
    evening.rule(events.Penalised, player=1, half_points=-2)
    assert (evening.rows[1].score, last_sentence(evening)) == (-0.5, "Gave 1 point back to Player 1")
    with refused("bad_penalty"):
        evening.rule(events.Penalised, player=1, half_points=-2)


def test_standings_follow_a_correction():
    evening = Evening()
    evening.start()
    with refused("no_result"):
        evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1))
    evening.finish()
    evening.rule(events.ResultCorrected, table=evening.table_id(1), places=(2, 1))
    assert (evening.rows[1].score, evening.rows[3].score) == (0, 1)
    assert last_sentence(evening) == "Corrected table 1 of round 1: Player 3 in place 1, Player 1 in place 2"


@pytest.mark.parametrize(
    "result", [{"places": (1,)}, {"places": (2, 2)}, {"totals": (1, 2, 3)}, {"absent": (2,)}, {"absent": (1, 1)}]
)
def test_a_correction_must_fit_its_table(result):
    evening = Evening()
    evening.start()
    evening.finish()
    with refused("bad_result"):
        evening.rule(events.ResultCorrected, table=evening.table_id(1), **{"places": (1, 2)} | result)


def test_time_is_called_once_but_again_for_a_game_that_was_opened_anew(evening):
    evening.rule(events.TimeCalled, round=1)
    with refused("no_change"):
        evening.rule(events.TimeCalled, round=1)
    evening.do(Rule(Annulled(author="operator", reason="Restored")), evening.table_id(1))
    evening.rule(events.TimeCalled, round=1)
    evening.sit(1)
    finish_hand(evening, 1)
    assert [fixture.number for fixture in evening.state.unfinished] == [2]
