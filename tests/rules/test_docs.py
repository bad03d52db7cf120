"""The examples and the tables of options in docs/rules.md."""

import re
from pathlib import Path

import pytest

from meldhall.record import check
from meldhall.rules import GAMES, options_from_text

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")


def section(name):
    return PAGE.split(f"\n## {GAMES[name].title}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("name", GAMES)
def test_a_games_example_has_the_result_that_it_states(name):
    (example,) = re.findall(r"```rummy\n(.*?)```", section(name), re.DOTALL)
    report = check(example)
    assert report.ok, report
    found = f"{report.hands[0].outcome}, {' '.join(map(str, report.hands[0].points))}"
    assert (report.record.game.name, found) == (name, example.rpartition("# Result:")[2].strip())


@pytest.mark.parametrize("name", GAMES)
def test_each_of_a_games_own_options_is_listed_with_its_default(name):
    listed = options_from_text(name, dict(re.findall(r"^\| `(\w+)` \| `(\w+)` \|", section(name), re.MULTILINE)))
    own = [option for option in GAMES[name].offered() if option.name not in ("max_hands", "max_turns")]
    assert listed == {option.name: option.default for option in own}


@pytest.mark.parametrize("name", GAMES)
def test_what_a_table_may_change_is_marked_with_an_option_of_the_game_and_its_default(name):
    for kind, option, text in re.findall(r'<span data-(value|usual|with)="(\w+)">([^<]*)', section(name)):
        default = GAMES[name].option(option).default
        assert kind != "value" or text == f"{default:,}"


@pytest.mark.parametrize("name", GAMES)
def test_every_option_can_be_told_to_a_player_and_every_preset_is_listed(name):
    for option in GAMES[name].offered():
        assert "*" in option.told or set(option.told) == {str(value) for value in option.choices[1:]} != set()
    assert all(f"\n| {preset.title} |" in PAGE for preset in GAMES[name].presets)
