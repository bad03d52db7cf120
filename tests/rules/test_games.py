"""The list of games, and their options."""

import msgspec
import pytest

from meldhall.rules import GAMES, game, options_from_text, start
from meldhall.rules.games import catalogue
from meldhall.stream.refusal import Refusal

LIMITS = {"max_hands": 100, "max_turns": 300}
DEFAULTS = {
    "basic": {"target": 100, "scoring": "collect", "melds": "any", "last_discard": "optional", "ace": "low"}
    | {"next_dealer": "winner"},
    "500": {"target": 500},
    "vegas": {"chips": 1000, "min_bet": 1, "max_bet": 100, "max_hands": 10},
    "gin": {"target": 100, "knock": 10, "gin_bonus": 25, "undercut_bonus": 25, "big_gin": 0, "oklahoma": False}
    | {"next_dealer": "loser"},
    "indian": {"format": "pool", "target": 101},
}
_MELDING = {"jokers": 0, "swap_jokers": False, "hand_size": 0, "values": "pips"}
LATER_DEFAULTS = {
    "basic": _MELDING,
    "500": _MELDING | {"last_discard": "optional"},
    "vegas": {},
    "gin": {"game_bonus": 0, "box_bonus": 0, "shutout": False, "spades_double": False},
    "indian": {"long_sets": False},
}
OF_500 = "target, max_turns, last_discard, values, jokers, swap_jokers, hand_size, max_hands"
RANGES = {"max_hands": (1, 1000), "knock": (0, 10)} | dict.fromkeys(
    ("gin_bonus", "undercut_bonus", "big_gin", "game_bonus", "box_bonus"), (0, 10**6)
)


def refusal(call, *arguments):
    with pytest.raises(Refusal) as refused:
        call(*arguments)
    return refused.value.code, refused.value.message


@pytest.mark.parametrize("name", GAMES)
def test_a_game_has_every_option_and_can_be_made_again_from_them(name):
    made = game(name)
    assert made.options == LIMITS | DEFAULTS[name]
    assert game(name, made.options, made.version) == made != game(name, {"max_hands": 7})
    assert len({made, game(name)}) == 1


def test_indian_deals_are_two_hands_unless_more_are_asked_for():
    assert game("indian", {"format": "deals"}).max_hands == 2
    assert game("indian", {"format": "deals", "max_hands": 100}).max_hands == 100


@pytest.mark.parametrize(
    ("name", "fewest", "most"), [("basic", 2, 6), ("500", 2, 8), ("vegas", 1, 6), ("gin", 2, 2), ("indian", 2, 6)]
)
def test_a_game_is_for_so_many_players(name, fewest, most):
    assert [start(game(name), seats).stage for seats in (fewest, most)] == ["deal", "deal"]
    assert [refusal(start, game(name), seats)[0] for seats in (fewest - 1, most + 1)] == ["bad_players"] * 2


def test_there_is_one_total_a_seat():
    assert refusal(start, game("basic"), 2, [1, 2, 3]) == ("bad_players", "2 players need 2 totals, not 3")


@pytest.mark.parametrize("described", catalogue(), ids=lambda described: described.name)
def test_the_catalogue_says_what_is_accepted(described):
    later = LATER_DEFAULTS[described.name]
    assert msgspec.convert(msgspec.to_builtins(described), type(described)) == described
    assert {option.name: option.default for option in described.options} == game(described.name).options | later
    for option in described.options:
        good, bad = option.choices or (False, True), ["other", 14, None, [1]]
        if option.kind == "number":
            good = option.minimum, option.maximum
            bad = [option.minimum - 1, option.maximum + 1, True, "5", 5.0]
            assert good == RANGES.get(option.name, (1, 1_000_000))
        roomy = {"max_bet": 1_000_000} if option.name == "min_bet" else {}
        for value in good:
            made, is_new = game(described.name, roomy | {option.name: value}), option.name in later
            assert (later | made.options)[option.name] == value
            assert (option.name in made.options) == (not is_new or value != option.default)
            assert made.features == (("house-rules",) if is_new and value != option.default else ())
            assert options_from_text(described.name, {option.name.upper(): str(value).upper()}) == {option.name: value}
        for value in bad:
            code, message = refusal(game, described.name, {option.name: value})
            assert (code, message.split()[0]) == ("bad_option", option.name)


@pytest.mark.parametrize(
    ("name", "option", "text", "message"),
    [
        ("gin", "knock", "11", "knock must be a whole number from 0 to 10, not 11"),
        ("basic", "target", "-5", "target must be a whole number from 1 to 1,000,000, not '-5'"),
        ("basic", "target", "²", "target must be a whole number from 1 to 1,000,000, not '²'"),
        ("basic", "ace", "high", "ace must be low or both, not 'high'"),
        ("indian", "target", "100", "target must be 101 or 201, not 100"),
        ("gin", "oklahoma", "1", "oklahoma must be true or false, not '1'"),
        ("500", "ace", "low", f"500 has no option 'ace'; its options are {OF_500}"),
        ("500", "title", "x", f"500 has no option 'title'; its options are {OF_500}"),
        ("500", "hand_size", "4", "hand_size must be 0, 5, 6, 7, 8, 9, 10, 11, 12 or 13, not 4"),
    ],
)
def test_a_bad_option_is_named_with_what_is_allowed(name, option, text, message):
    assert refusal(options_from_text, name, {option: text}) == ("bad_option", message)


@pytest.mark.parametrize("described", catalogue(), ids=lambda described: described.name)
def test_a_preset_can_be_played_by_any_number(described):
    for preset in described.presets:
        made = game(described.name, preset.options)
        assert made != game(described.name)
        assert start(made, described.max_players).stage == "deal"


def test_a_number_of_any_length_is_refused_briefly():
    assert len(refusal(options_from_text, "gin", {"target": "9" * 5000})[1]) < 120


def test_min_bet_may_not_exceed_max_bet():
    assert game("vegas", {"min_bet": 100}).min_bet == 100
    assert refusal(game, "vegas", {"min_bet": 101})[0] == "bad_option"


def test_an_unknown_game_or_version_is_named():
    games = "the games are basic, 500, vegas, gin, indian"
    assert refusal(game, "poker") == ("unknown_rules", f"there is no game 'poker'; {games}")
    assert refusal(game, "gin", {}, 2) == ("unknown_version", "this program has no version 2 of gin; it has 1")
