import json

import pytest
from typer.testing import CliRunner

from meldhall.audit import verify
from meldhall.rules import GAMES
from meldhall_services.cli.main import app
from meldhall_services.runtime.keys import create_keys
from tests.cli.inline import meldhall

FORMATS = {"swiss": "--rounds 3 --cut 4", "round-robin": "--cycles 2 --cut 2", "knockout": ""}
QUICK = [("swiss", "indian"), ("round-robin", "vegas"), ("knockout", "gin"), ("knockout", "500"), ("knockout", "basic")]
TABLES_OF_5 = {"swiss": 9, "round-robin": 21, "knockout": 4}
TABLES_OF_37 = {2: 18, 4: 10, 6: 7}  # in a round, by seats


@pytest.fixture
def simulate(request, tmp_path):
    """Runs the command, checks that its log verifies, and gives its lines of JSON and the log's report."""

    def run(arguments, back_end="embedded"):
        settings = {"MELDHALL_HOME": str(tmp_path), "MELDHALL_DATABASE_URL": None, "MELDHALL_BROKER_URL": None}
        if back_end == "full":
            create_keys(tmp_path)
            settings |= {
                f"MELDHALL_{name.upper()}": request.getfixturevalue(name) for name in ("database_url", "broker_url")
            }
        log = tmp_path / "log.jsonl"
        done = CliRunner().invoke(app, f"simulate --json --out {log} --tournament {arguments}", env=settings)
        assert done.exit_code == 0, done.output
        report = verify(log.read_bytes())
        assert report.verdict == "verified", report.failure
        return [json.loads(line) for line in done.stdout.splitlines()], report

    return run


@pytest.mark.parametrize(("format", "rules"), QUICK)
def test_a_tournament_finishes_and_verifies(simulate, format, rules):
    lines, report = simulate(f"{format} --rules {rules} --players 5 --option max_hands=1 {FORMATS[format]}")
    assert len(lines) - 1 == report.tables == TABLES_OF_5[format]
    assert (lines[-1]["id"], lines[-1]["places"].count(1)) == (report.streams[0].id, 1)


@pytest.mark.parametrize(("seats", "back_end"), [(2, "full"), (6, "embedded")])
def test_a_swiss_of_37_over_six_rounds(simulate, seats, back_end):
    _, report = simulate(f"swiss --rules vegas --option max_hands=1 --players 37 --rounds 6 --seats {seats}", back_end)
    assert report.tables == 6 * TABLES_OF_37[seats]


@pytest.mark.soak
@pytest.mark.timeout(600)
@pytest.mark.parametrize("back_end", ["embedded", "full"])
@pytest.mark.parametrize(("rules", "seats"), [(r, s) for r in GAMES for s in (2, 4, 6) if s <= GAMES[r].max_players])
def test_a_swiss_of_37_in_every_game_on_both_back_ends(simulate, rules, seats, back_end):
    arguments = f"swiss --rules {rules} --option max_hands=1 --players 37 --rounds 6 --seats {seats}"
    assert simulate(arguments, back_end)[1].tables == 6 * TABLES_OF_37[seats]


@pytest.mark.soak
@pytest.mark.timeout(600)
@pytest.mark.parametrize("back_end", ["embedded", "full"])
@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_and_game_on_both_back_ends(simulate, format, rules, back_end):
    arguments = f"{format} --rules {rules} --option max_hands=2 --players 5 {FORMATS[format]}"
    assert simulate(arguments, back_end)[1].tables == TABLES_OF_5[format]


def test_a_crosstable_with_tables_of_two_and_of_three_gives_every_round_in_points():
    plan = "--tournament swiss --rules vegas --option max_hands=1 --players 5 --seats 3 --rounds 1 --seed 1"
    rows = [line.split() for line in meldhall("simulate", *plan.split()).stdout.splitlines() if line.startswith("  ")]
    assert len(rows) == 5
    assert [row[-1] for row in rows] == [row[4] for row in rows]


def test_with_a_seed_a_contest_with_a_bot_of_ones_own_comes_out_the_same_each_time(simulate):
    arguments = "round-robin --rules vegas --players 4 --bot greedy --bot meldhall.bots.house:at_random --seed 7"
    assert simulate(arguments)[0] == simulate(arguments)[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--tournament league", "league"),
        ("--tournament swiss --seats 4", "at most 2 at a table"),
        ("--tournament swiss --rounds 31", "Invalid value for '--rounds'"),
        ("--tournament swiss --players 1", "from 2 to 2,048 players"),
        ("--tournament round-robin --players 65", "takes 64 entrants"),
        ("--rounds 3", "go with --tournament"),
    ],
)
def test_a_tournament_that_cannot_be_played_is_refused_with_the_reason(arguments, message):
    done = CliRunner().invoke(app, f"simulate --rules gin {arguments}", env={"COLUMNS": "200"})
    assert done.exit_code
    assert message in done.stderr


def plays_no_card(turn):
    return "discard X"


def test_a_bot_that_plays_an_illegal_move_forfeits_and_the_event_goes_on():
    bots = f"--bot greedy --bot greedy --bot {__name__}:plays_no_card"
    done = meldhall("simulate", *f"--tournament round-robin --rules vegas --players 3 --json {bots}".split())
    assert done.stderr.count("which was refused") == 2
    assert json.loads(done.stdout.splitlines()[-1])["totals"][2] == 1  # its bye
