import pytest

from meldhall.rules import GAMES
from meldhall.table import events
from meldhall.table.events import Clock, Pace, Player, Waits
from meldhall.table.view import view
from tests.table.felt import START, Felt


def clocked(rules="basic", **more):
    return Felt(rules, clock=Clock(turn=10, bank=20), **more).dealt()


def test_the_view_shows_the_deadline_the_banks_and_the_servers_time():
    seen = view(clocked().table, None, START + 5)
    assert (seen.now, seen.deadline, seen.clock.banks_ms) == (START + 5, START + 30_000, (20_000, 20_000))


def test_a_turn_within_its_seconds_leaves_the_bank_alone():
    felt = clocked()
    felt.wait(10)
    felt.take_a_turn()
    assert [seat_state.bank for seat_state in felt.table.seat_states] == [20_000, 20_000]


def test_the_whole_turn_shares_one_allowance_and_the_rest_comes_from_the_bank():
    felt = clocked()
    seat = felt.mover
    felt.wait(8)
    felt.move("draw")
    felt.wait(7)
    felt.move(felt.legal()[-1])
    assert felt.table.seat_states[seat].bank == 15_000
    assert felt.table.seat_states[1 - seat].bank == 20_000


def test_a_time_out_draws_and_discards_that_card():
    felt = clocked()
    seat = felt.mover
    held, top = felt.table.match.shown(seat), felt.table.match.exposed().stock[0]
    assert felt.wait(29.999) == []
    assert felt.wait(0.001) == ["timed_out", "drew", "discarded"]
    assert felt.table.match.shown(seat) == held
    assert felt.table.match.board().pile[-1] == top
    assert felt.table.seat_states[seat].bank == 0
    assert felt.mover == 1 - seat


def test_a_time_out_in_mid_turn_only_discards():
    felt = clocked()
    felt.move("take")
    assert felt.wait(30) == ["timed_out", "discarded"]


@pytest.mark.parametrize(("rules", "played"), [("gin", ["passed"]), ("vegas", ["bet"])])
def test_a_time_out_plays_the_least_committal_move(rules, played):
    assert clocked(rules).wait(30) == ["timed_out", *played]


@pytest.mark.parametrize("rules", GAMES)
def test_three_timed_out_turns_in_a_row_resign_the_seat(rules):
    felt = Felt(rules, clock=Clock(turn=1)).dealt()
    first = felt.mover
    for _ in range(5):
        felt.wait(1)
    assert felt.types_since(0).count("timed_out") == 5
    assert felt.types_since(0)[-4:] == ["timed_out", "resigned", "hand_scored", "match_ended"]
    assert felt.table.ended.places[first] == 2


def test_a_turn_played_in_time_clears_the_count():
    felt = Felt(clock=Clock(turn=1)).dealt()
    for late in (True, True, False, True, True):
        felt.wait(1) if late else felt.take_a_turn()
        felt.take_a_turn()
    assert felt.table.status == "playing"
    assert "resigned" in felt.wait(1)


@pytest.mark.parametrize("first", ["wake", "move"])
def test_a_turn_starts_afresh_from_the_end_of_an_outage(first):
    felt = clocked()
    seat = felt.mover
    felt.wait(25)
    felt.outage(600)
    felt.now += 2_000
    assert (felt.settle() if first == "wake" else felt.move("draw"))[0] == "clock_restarted"
    assert view(felt.table, None, 0).deadline == felt.outage_end + 30_000
    assert felt.table.seat_states[seat].bank == 20_000
    assert felt.wait(27.9) == []
    assert felt.wait(0.1)[0] == "timed_out"


def test_a_wake_after_an_outage_starts_a_time_afresh_once_though_it_has_not_run_out():
    for felt, role in ((clocked(), "referee"), (Felt(waits=Waits(sit=30)), "dealer")):
        felt.outage(22)
        assert felt.wake(role) == ["clock_restarted"]
        assert view(felt.table, None, 0).deadline == felt.now + 30_000
        assert felt.wake(role) == []


def test_an_outage_before_the_turn_began_changes_nothing():
    felt = clocked()
    felt.outage(1)
    felt.take_a_turn()
    assert felt.wait(30)[0] == "timed_out"


def test_a_pause_stops_the_clock_where_it_stood():
    felt = clocked()
    felt.wait(25)
    felt.rule(events.Paused)
    assert felt.wait(3600) == []
    felt.rule(events.Resumed)
    assert felt.wait(4.9) == []
    assert felt.wait(0.1)[0] == "timed_out"


def test_added_time_goes_to_one_bank_or_to_all():
    felt = clocked()
    felt.rule(events.TimeAdded, seconds=5, seat=1)
    felt.rule(events.TimeAdded, seconds=60)
    assert [seat_state.bank for seat_state in felt.table.seat_states] == [80_000, 85_000]


def test_time_added_before_the_deal_is_time_to_sit():
    felt = Felt(waits=Waits(sit=60))
    felt.rule(events.TimeAdded, seconds=30)
    assert felt.wait(89) == []
    assert felt.wait(1)[0] == "seating_closed"


def test_another_seats_resignation_does_not_restart_the_turn():
    felt = clocked("indian", seats="ABC")
    felt.wait(20)
    felt.move("resign", seat=(felt.mover + 1) % 3)
    assert felt.wait(10)[0] == "timed_out"


def test_no_clock_runs_between_hands_or_while_a_bot_waits():
    felt = Felt("vegas", (Player("Bot", bot="greedy"), "Ann"), clock=Clock(1), pace=Pace(5_000, 9_000)).dealt()
    assert felt.wait(4.9) == []
    assert felt.wait(0.1) == ["bet"]
    felt.move("bet 1")
    felt.wait(5)
    assert felt.move("fold") == ["folded", "hand_scored"]
    assert felt.wait(8.9) == []
    assert felt.wait(0.1) == ["dealt"]


def test_a_table_without_a_clock_is_abandoned_after_its_idle_time():
    felt = Felt(waits=Waits(idle=100)).dealt()
    felt.wait(99)
    felt.move("draw")
    assert felt.wait(99) == []
    assert felt.wait(1) == ["abandoned", "hand_scored", "match_ended"]
    assert felt.table.scored.outcome == "void"


def test_a_table_at_which_nobody_sits_is_abandoned_too():
    assert Felt().wait(events.DAY) == ["abandoned", "match_ended"]


def test_downtime_does_not_count_as_idle_time():
    felt = Felt(waits=Waits(idle=100)).dealt()
    felt.outage(500)
    assert felt.settle() == ["clock_restarted"]
    assert felt.wait(100)[0] == "abandoned"


@pytest.mark.parametrize("role", ["dealer", "referee", "scoring", "house"])
def test_a_wake_with_nothing_owed_does_nothing(role):
    assert clocked().wake(role) == []
