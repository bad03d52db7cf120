import pytest

from meldhall.log.shuffle import earlier_link, hand_seed, shuffled_pack
from meldhall.rules.cards import PACK
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import Open, Reveal, Sit
from meldhall.table.events import Player, Waits
from meldhall.table.view import view
from tests.table.felt import Felt, entropy


def refused(code):
    return pytest.raises(Refusal, check=lambda refusal: refusal.code == code)


def test_the_deal_waits_for_every_seat_to_sit_and_then_to_reveal():
    felt = Felt()
    assert felt.sit(1) == ["sat"]
    assert view(felt.table, None, 0).awaited == (0,)
    assert felt.sit(0) == ["sat", "seating_closed"]
    assert felt.reveal(0) == ["revealed"]
    assert view(felt.table, None, 0).awaited == (1,)
    assert felt.reveal(1) == ["revealed", "dealt"]


def test_the_pack_follows_from_the_committed_link_and_both_entropies():
    felt = Felt().dealt()
    secret = felt.entries[-1][2]
    assert earlier_link(secret["link"]) == felt.table.opened.commitment
    assert tuple(secret["cards"]) == shuffled_pack(
        hand_seed("t-felt", 1, secret["link"], [entropy(0), entropy(1)]), PACK
    )


def test_house_bots_sit_at_once_without_a_commitment():
    felt = Felt(seats=("Ann", Player("Bot", bot="greedy")))
    assert felt.types_since(0) == ["opened", "sat"]
    assert felt.table.seat_states[1].commitment is None


def test_opened_names_every_option():
    assert set(Felt("500").table.opened.options) == {"target", "max_turns", "max_hands"}


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"rules": "poker"}, "unknown_rules"),
        ({"options": {"target": 0}}, "bad_option"),
        ({"rules": "gin", "seats": "ABC"}, "bad_players"),
        ({"seats": ("Ann", Player("Bot", bot="psychic"))}, "unknown_bot"),
    ],
)
def test_a_table_that_cannot_be_played_is_not_opened(settings, code):
    with refused(code):
        Felt(**settings)


def test_a_table_is_opened_once():
    with refused("table_exists"):
        Felt().do(Open("gin", {}, (Player("A"), Player("B"))))


def test_a_seat_is_taken_once():
    felt = Felt()
    felt.sit(0)
    with refused("seat_taken"):
        felt.do(Sit(0))


@pytest.mark.parametrize("seat", [-1, 2])
def test_only_the_tables_own_seats_can_be_taken(seat):
    with refused("no_such_seat"):
        Felt().do(Sit(seat))


def test_entropy_is_refused_until_seating_has_closed():
    felt = Felt()
    felt.sit(0)
    with refused("seating_open"):
        felt.reveal(0)


def test_only_the_committed_entropy_is_taken_and_only_once():
    felt = Felt(seats="ABC")
    felt.sit(0), felt.sit(1), felt.do(Sit(2))
    with refused("wrong_entropy"):
        felt.do(Reveal(0, entropy(1)))
    with refused("no_commitment"):
        felt.reveal(2)
    felt.reveal(0)
    with refused("already_revealed"):
        felt.reveal(0)


def test_a_seat_that_sits_late_contributes_nothing():
    felt = Felt(waits=Waits(sit=60))
    felt.sit(0)
    assert felt.wait(59.999) == []
    assert felt.wait(0.001) == ["seating_closed"]
    felt.sit(1)
    assert felt.entries[-1][1].commitment is None
    assert felt.reveal(0) == ["revealed", "dealt"]


def test_the_deal_goes_ahead_when_the_time_to_reveal_is_up():
    felt = Felt(waits=Waits(reveal=30))
    felt.wait(100)
    felt.sit(0), felt.sit(1), felt.reveal(0)
    assert felt.wait(29) == []
    assert felt.wait(1) == ["dealt"]
    assert [seat.entropy for seat in view(felt.table, None, 0).seats] == ["revealed", "committed"]
    with refused("too_late"):
        felt.reveal(1)


@pytest.mark.parametrize(("present", "places"), [((1,), (2, 1)), ((), (1, 1))])
def test_who_does_not_sit_at_a_tournaments_table_forfeits(present, places):
    felt = Felt(waits=Waits(sit=300), tournament="e-cup")
    for seat in present:
        felt.sit(seat)
    assert felt.wait(300) == ["seating_closed", "no_show", "match_ended"]
    assert felt.table.ended.places == places


def test_the_others_play_on_without_a_no_show():
    felt = Felt(seats="ABC", waits=Waits(sit=300), tournament="e-cup")
    felt.sit(0), felt.sit(2)
    assert felt.wait(300) == ["seating_closed", "no_show"]
    felt.reveal(0), felt.reveal(2)
    assert felt.table.match.dealt_in == (0, 2)


@pytest.mark.parametrize("first", [lambda felt: felt.settle(), lambda felt: felt.sit(0)])
def test_the_time_to_sit_starts_afresh_after_an_outage(first):
    felt = Felt(waits=Waits(sit=60))
    felt.outage(90)
    assert first(felt)[0] == "clock_restarted"
    assert felt.wait(59) == []
    assert felt.wait(1)[0] == "seating_closed"
