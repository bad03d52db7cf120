import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from meldhall.bots import STRATEGIES
from meldhall.record import Deal, Note, Record, check, read_record, write_record
from meldhall.rules.cards import PACK
from meldhall.rules.games import game
from meldhall.rules.plays import Resigned
from tests.bots.arena import GAME_NAMES, play, variants
from tests.record.samples import RUMMY, case


def erratic(turn):
    """Mostly plays on, so that hands are won as well as void; now and then does anything, or resigns."""
    luck = turn.random.random()
    return "resign" if luck < 0.004 else STRATEGIES["random" if luck < 0.25 else "greedy"](turn)


@pytest.mark.parametrize("seeds", [1, pytest.param(20, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", GAME_NAMES)
def test_any_match_written_and_checked_has_the_same_steps_and_scores(name, seeds):
    for number, rules in enumerate(variants(name, max_hands=2)):
        for seats in range(rules.min_players, rules.max_players + 1):
            for seed in range(seeds):
                match, record, scores = play(rules, [erratic] * seats, (number, seats, seed), first=number % seats)
                report = check(write_record(record))
                assert report.ok, report
                assert report.record == record
                assert (report.hands, report.totals, report.over) == (tuple(scores), match.totals, True)


def test_a_record_is_written_in_one_form_with_everything_named():
    record = read_record(RUMMY.replace(" on 3", "").replace("Ts", "10♠"))
    lines = write_record(replace(record, steps=(Note("Table 4\nround\x1b2"), *record.steps))).splitlines()
    assert sorted(lines[0].split()) == [
        *("ace=low", "basic", "last_discard=optional", "max_hands=100", "max_turns=300", "melds=any"),
        *("next_dealer=winner", "rules:", "scoring=collect", "target=50"),
    ]
    assert lines[1:7] == [*RUMMY.splitlines()[1:4], "# Table 4", "# round 2", ""]
    assert lines[7:11] == RUMMY.splitlines()[4:8]
    assert (lines[11][:15], len(lines[11].split())) == ("stock: 9h 3c 5c", 1 + 31)
    assert lines[12:] == ["", *RUMMY.splitlines()[9:]]


@pytest.mark.parametrize(
    ("names", "line"),
    [
        (("Ann Lee", "Hand"), 'players: "Ann Lee" "Hand"'),
        (("Ann", "Ann"), 'players: Ann "Ann (2)"'),
        (('Ann "Ace"', "Ann 'Ace'"), "players: \"Ann 'Ace'\" \"Ann 'Ace' (2)\""),
        ((" ", "a\nb"), 'players: "Seat 1" "a b"'),
    ],
)
def test_names_are_changed_as_little_as_will_do(names, line):
    assert write_record(replace(read_record(RUMMY), players=names)).splitlines()[1] == line


def test_a_reshuffle_is_written_after_its_cause_though_someone_resigned_in_between():
    record = read_record(case("indian-stock-is-reshuffled").partition("reshuffle:")[0] + "reshuffle: Ks")
    *before, reshuffle = record.steps
    text = write_record(replace(record, steps=(*before, Resigned(seat=0, then="reshuffle"), reshuffle)))
    assert read_record(text).steps == (*before, reshuffle, Resigned(seat=0))


def test_a_forfeit_in_mid_hand_is_written_as_a_resignation_and_the_next_deal_leaves_the_seat_out():
    record = Record(game("basic"), ("Ann", "Bo", "Cy"), steps=(Deal(2, PACK), Resigned(seat=1), Deal(0, PACK)))
    report = check(write_record(record))
    assert ([hand.outcome for hand in report.hands], report.to_move) == (["void"], 2)


AWKWARD = st.lists(st.sampled_from([*'a"“”#: \n\ufeff', "up", "hand", " (2)"]), max_size=4).map("".join)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.tuples(AWKWARD | st.text(), AWKWARD), AWKWARD | st.text())
def test_any_names_and_any_note_make_a_legal_record(names, note):
    record = read_record(RUMMY)
    report = check(write_record(replace(record, players=names, steps=(*record.steps, Note(note)))))
    assert (report.record.steps, report.totals) == (record.steps, (138, 0))
