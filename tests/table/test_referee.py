from random import Random

import pytest

from meldhall.record import check, write_record
from meldhall.rules import GAMES
from meldhall.stream.command import NOT_YET
from meldhall.table import events
from meldhall.table.commands import MakeMove
from meldhall.table.evolve import evolve
from meldhall.table.playback import LONGEST_REPLAY, Playback
from meldhall.table.records import Recorder, entries_of
from meldhall.table.view import view
from tests.table.felt import Felt
from tests.table.test_ceremony import refused


def recorded(felt):
    recorder = Recorder(felt.table)
    for _, event, secret in felt.entries:
        recorder.add(event, secret)
    return write_record(recorder.record())


def test_a_move_that_answers_an_old_view_or_none_is_stale():
    felt = Felt().dealt()
    seat, seen = felt.mover, felt.table.seq
    felt.move("draw")
    for after in (seen, seen + 2):
        with refused("stale"):
            felt.do(MakeMove(seat, after, felt.legal()[-1]))


def test_an_entry_that_changes_no_play_leaves_a_view_fresh():
    felt = Felt(clock=events.Clock(10)).dealt()
    seen = felt.table.seq
    felt.rule(events.TimeAdded, seconds=5)
    assert felt.do(MakeMove(felt.mover, seen, "draw")) == ["drew"]


def test_a_paused_table_takes_no_move_and_its_resumption_makes_views_stale():
    felt = Felt().dealt()
    felt.rule(events.Paused)
    seen = felt.table.seq
    assert view(felt.table, felt.mover, 0).legal == ()
    with refused("paused"):
        felt.move("draw")
    felt.rule(events.Resumed)
    with refused("stale"):
        felt.do(MakeMove(felt.mover, seen, "draw"))


@pytest.mark.parametrize("dealt", [False, True])
def test_a_player_may_resign_at_any_time(dealt):
    felt = Felt().dealt() if dealt else Felt()
    felt.rule(events.Paused)
    assert felt.move("resign", seat=0) == ["resigned", *["hand_scored"] * dealt, "match_ended"]
    assert felt.table.ended.places == (2, 1)
    with refused("match_over"):
        felt.move("resign", seat=1)


def test_nothing_comes_between_the_last_move_of_a_hand_and_its_score():
    felt = Felt(seats="ABC").dealt()
    felt.move("resign", seat=0, settle=False)
    with refused(NOT_YET):
        felt.move("resign", seat=1)
    with refused(NOT_YET):
        felt.rule(events.Paused)


@pytest.mark.parametrize(
    ("ruling", "fields", "then"),
    [
        (events.HandVoided, {}, ["hand_scored", "dealt"]),
        (events.Forfeited, {"seat": 1}, ["hand_scored", "match_ended"]),
        (events.Annulled, {}, ["hand_scored", "match_ended"]),
        (events.LastHandCalled, {}, []),
    ],
)
def test_what_follows_a_ruling(ruling, fields, then):
    felt = Felt().dealt()
    assert felt.rule(ruling, **fields) == [ruling.name(), *then]
    assert check(recorded(felt)).ok


def test_the_match_ends_with_the_hand_that_was_called_the_last():
    felt = Felt("vegas", ["Ann"]).dealt()
    felt.rule(events.LastHandCalled)
    felt.move("bet 5")
    assert felt.move("fold") == ["folded", "hand_scored", "match_ended"]


def test_a_paused_table_deals_no_hand():
    felt = Felt().dealt()
    felt.rule(events.Paused)
    assert felt.rule(events.HandVoided) == ["hand_voided", "hand_scored"]
    assert felt.rule(events.Resumed) == ["resumed", "dealt"]


@pytest.mark.parametrize(
    ("ruling", "fields", "code"),
    [
        (events.Resumed, {}, "not_paused"),
        (events.TimeAdded, {"seconds": 5}, "no_clock"),
        (events.Forfeited, {"seat": 5}, "no_such_seat"),
        (events.LinkReplaced, {"seat": 0, "generation": 0}, "already_replaced"),
    ],
)
def test_a_ruling_that_makes_no_sense_is_refused(ruling, fields, code):
    with refused(code):
        Felt().dealt().rule(ruling, **fields)


def test_a_replaced_link_moves_no_more_and_the_new_one_does():
    felt = Felt().dealt()
    felt.rule(events.LinkReplaced, seat=felt.mover, generation=1)
    with refused("link_replaced"):
        felt.move("draw")
    assert felt.do(MakeMove(felt.mover, felt.table.seq, "draw", generation=1)) == ["drew"]


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("seed", range(4))
def test_a_table_written_as_a_record_checks_and_replays_to_the_same_result(rules, seed):
    random = Random(seed)
    seats = "ABCDEFGH"[: random.randint(GAMES[rules].min_players, GAMES[rules].max_players)]
    options = {"max_hands": 3} | ({} if rules == "vegas" else {"max_turns": 90})
    felt = Felt(rules, seats, options, seed, clock=events.Clock(5)).dealt()
    while not felt.table.ended:
        luck = random.random()
        if luck < 0.002:
            felt.rule(events.Forfeited, seat=felt.mover)
        else:
            felt.wait(5) if luck < 0.1 else felt.move(random.choice(felt.legal()))
    report = check(recorded(felt))
    assert report.ok, report
    assert (report.over, tuple(report.totals)) == (True, felt.table.ended.totals)
    replayed = None
    for entry, secret in entries_of(report.record):
        replayed = evolve(replayed, felt.history.stream_type.event(entry), entry, secret)
    assert replayed.ended == felt.table.ended


def test_a_deal_forgets_the_plays_of_the_hand_before():
    felt = Felt(options={"max_turns": 40}).dealt()
    while felt.table.match.hands == 1:
        felt.move("take")
        felt.move(f"discard {felt.table.match.shown(felt.mover)[0]}")
    assert felt.table.plays == ()


def test_a_hand_of_any_length_keeps_its_plays_but_is_too_long_to_replay_at_once():
    felt = Felt(options={"max_turns": 10_000}).dealt()
    while felt.table.seq <= LONGEST_REPLAY:
        felt.move("take")
        felt.move(f"discard {felt.table.match.shown(felt.mover)[0]}")
    assert list(felt.table.plays) == [event for entry, event, _ in felt.entries if entry.by == "referee"]
    playback = Playback("t-felt")
    playback.add((entry, secret) for entry, _, secret in felt.entries)
    with refused("hand_too_long"):
        playback.replay_json(1, ())
