"""The checking page's logic gives the command's verdict, code and place, on all that it claims to check."""

import os
import pickle
import subprocess
import sys
from random import Random

import pytest

from meldhall.catalogue.stream_types import KNOWN_FEATURES, STREAM_TYPES
from meldhall.rules import GAMES
from meldhall.season.stream_type import SEASON
from meldhall.table import events
from meldhall.table.stream_type import TABLE
from meldhall.tournament.stream_type import TOURNAMENT
from tests.audit import fuzz, games, house_games, signed_games
from tests.audit.files import PACKINGS
from tests.audit.forged_moves import NEEDING_RULES
from tests.audit.forged_results import FORGERIES, mixed_week
from tests.audit.forgery import as_file, entries_of, find, resigned
from tests.ledger.test_verify import bundle_of
from tests.rules.random_play import EVERY_HOUSE_RULE
from tests.table.signed_felt import SignedFelt
from tests.web.checking import KEEP_IN, Case, by_page, differences
from tests.web.node import ROOT, run

LONG = [pytest.mark.soak, pytest.mark.timeout(1800)]
BUNDLES = "ledger/test_verify.py::test_a_bundles_outcome"

# The page finds some faults with these codes, and claims none of them.
CODES_OF_THE_RULES = {"illegal_move", "wrong_score", "wrong_result", "bad_timeout", "bad_ruling", "bad_tournament"}
# The tests that have another code, and still need the rules: a game's options, the end of a match, a tournament's plan.
LEFT_TO_THE_COMMAND = (
    *(f"test_a_bad_opening[{which}" for which in ("an option", "an unknown option", "0 for false", "too many hands")),
    "test_a_seat_that_sits_when_the_match_is_over",
    "test_a_dropped_last_hand",
    "test_a_hand_after_the_match_is_over",
    "test_a_ruling_hidden_by_leaving_it_out[LastHandCalled]",
    "test_tables_that_were_not_played_as_the_tournament_says_fail[<lambda>2]",
    "test_a_plan_that_leaves_its_tie_breaks_open_fails",
    *(f"test_an_operator_with_every_server_key_is_caught_at[{name}]" for name in NEEDING_RULES),
)
# The same, by the words of a failure that no test names.
BY_THE_RULES = (
    "No such table can be opened",
    "Every option must be given",
    "the rules resolve",
    "not over by its rules",
)
# The page unpacks these, as the command does. `verify` in Python does not.
PACKED = (r"test_a_file_that_is_no_log[\xff\xfe", r"test_a_file_that_is_no_log[\x1f\x8b")


@pytest.mark.parametrize(
    ("modules", "codes"),
    [
        (
            ["audit/test_tampering.py", "audit/test_signed_moves.py", BUNDLES],
            {"bad_hash", "bad_signature", "bad_shuffle", "forged_move", "receipt", "bad_proof", "wrong_leaf"},
        ),
        pytest.param(
            ["audit/test_cheating.py", "audit/test_verdicts.py", "audit/test_tournament.py", "ledger/test_operator.py"],
            {"flagged", "incomplete", "unsupported", "bad_receipt", "wrong_table", "wrong_leaf", "unwitnessed"},
            marks=LONG,
        ),
    ],
    ids=["tables and bundles", "cheating, flags, tournaments and servers"],
)
def test_every_named_tampering_gets_the_commands_verdict(modules, codes, tmp_path):
    files, kept = [f"tests/{module}" for module in modules], tmp_path / "cases"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.web.checking", f"--basetemp={tmp_path}/run", *files]
    subprocess.run(command, cwd=ROOT, env=os.environ | {KEEP_IN: str(kept)}, check=True)
    cases = [
        case
        for case in pickle.loads(kept.read_bytes())
        if case.by_command()[0] not in CODES_OF_THE_RULES and not case.name.startswith(LEFT_TO_THE_COMMAND + PACKED)
    ]
    assert {case.by_command()[0] for case in cases} >= codes
    assert not [(case.name, *outcomes) for case, *outcomes in differences(cases)]


def test_the_kept_logs_of_the_release_get_the_commands_verdict():
    cases = [Case(file.name, file.read_bytes()) for file in (ROOT / "tests/release/format-1").glob("*.jsonl")]
    assert {case.by_command()[0] for case in cases} == {"verified", "flagged"}
    assert not differences(cases)


def test_the_page_passes_real_cards_and_fails_a_confirmation_that_nobody_could_give():
    cases = [Case("genuine", genuine := mixed_week())]
    for name in (name for name in FORGERIES if "confirmed" in name or "report" in name):
        log = entries_of(genuine)
        cases.append(Case(name, as_file(resigned(FORGERIES[name][0](log) or log))))
    assert [case.by_command()[0] for case in cases] == ["flagged", *["bad_tournament"] * 6]
    assert not differences(cases)


def test_a_fair_shuffle_in_the_log_does_not_cover_for_other_cards_at_the_table():
    gin, rum, vegas = games.match(), games.match("500", 1), games.short()
    find(gin, "discarded")["data"]["card"] = find(gin, "dealt")["secret"]["cards"][-1]
    find(rum, "melded")["data"]["melds"] = [find(rum, "dealt")["secret"]["cards"][-3:]]
    find(vegas, "hand_scored")["data"]["sheet"][-1]["deadwood"][0] = find(vegas, "dealt")["secret"]["cards"][-1]
    cases = [Case("stacked", as_file(resigned(log))) for log in (gin, rum, vegas)]
    assert [case.by_command()[0] for case in cases] == ["illegal_move", "illegal_move", "wrong_score"]
    assert not differences(cases)


def test_logs_with_house_rules_get_the_commands_verdict():
    cases = [Case(name, as_file(house_games.played(name))) for name in EVERY_HOUSE_RULE]
    cases += [Case(name, as_file(house_games.tampered(name))) for name in house_games.TAMPERINGS]
    assert not [(case.name, *outcomes) for case, *outcomes in differences(cases)]


def test_a_bundle_is_read_as_people_save_it():
    packings = ("gzip", "PowerShell's redirection", "UTF-16 without a mark")
    saved = [PACKINGS[name](bundle_of()) for name in packings] + [b"\xef\xbb\xbf\r\n" + bundle_of().rstrip()]
    assert by_page([Case("saved", each) for each in saved]) == [("verified",)] * 4


def test_a_bundle_whose_fields_were_put_in_another_order_is_still_one():
    head, *log = entries_of(bundle_of())
    case = Case("reversed", as_file([dict(reversed(head.items())), *log]))
    assert (case.by_command(), differences([case])) == (("verified",), [])


def test_the_page_knows_every_event_feature_and_game():
    names = "(m) => [...[m.TABLE_EVENTS, m.TOURNAMENT_EVENTS, m.SEASON_EVENTS].map((e) => [...e.keys()]), m.FEATURES]"
    known = [{event.name() for event in each.events} for each in (TABLE, TOURNAMENT, SEASON)]
    private = {each.feature for each in STREAM_TYPES if not each.in_ledger}  # no route gives out their logs
    assert [set(each) for each in run("check/events.js", names, None)] == [*known, set(KNOWN_FEATURES) - private]
    found = run("check/games.js", "(m) => Object.entries(m.GAMES).map(([name, g]) => [name, g.title, g.players])", None)
    assert sorted(found) == sorted([name, g.title, [g.min_players, g.max_players]] for name, g in GAMES.items())


def played_at_random(seed):
    """With any number of players and choice of options, and with resignations, rulings and time-outs."""
    random, game = Random(seed), list(GAMES.values())[seed % len(GAMES)]
    options = {option.name: random.choice(option.choices) for option in game.offered() if option.choices}
    seats = [f"Player {n}" for n in range(random.randint(game.min_players, game.max_players))]
    if "hand_size" in options:
        options |= {"hand_size": random.choice((0, 0, 5, 6)), "swap_jokers": random.random() < 0.7}
    felt = SignedFelt(game.name, seats, options | {"max_hands": 3}, seed, clock=events.Clock(10)).dealt()
    for _ in range(random.choice((30, 600, 600))):
        if felt.table.ended:
            break
        match random.randrange(200):
            case 0:
                felt.move("resign")
            case 1:
                felt.rule(events.Forfeited, seat=felt.mover)
            case 2:
                felt.rule(events.HandVoided)
            case 3:
                felt.wait(10)
            case _:
                felt.move(random.choice(felt.legal()))
    return Case(f"seed {seed}", as_file(games.exported(felt, all_secrets=seed % 2)))


@pytest.mark.soak
@pytest.mark.timeout(1800)
def test_no_honest_match_is_accused():
    cases = [played_at_random(seed) for seed in range(100)]
    assert {case.by_command()[0] for case in cases} == {"verified", "flagged", "incomplete"}
    assert not [(case.name, *outcomes) for case, *outcomes in differences(cases)]


def needs_rules(case):
    failure = case.report.failure
    return failure and (failure.code in CODES_OF_THE_RULES or any(words in failure.message for words in BY_THE_RULES))


@pytest.mark.parametrize("rounds", [100, pytest.param(3_000, marks=LONG)])
def test_a_mangled_log_gets_the_commands_verdict_unless_only_the_rules_can_tell(rounds):
    logs, cases = [games.short(), signed_games.with_time_out_and_resignation(), signed_games.with_hand_in_play()], []
    logs += [*fuzz.honest_logs(), *(game() for game in signed_games.HONEST)] if rounds > 100 else []
    for seed in range(rounds):
        random = Random(seed)
        log = random.choice(logs)
        text = as_file(fuzz.forged(log, random)) if seed % 3 else fuzz.scribbled(bundle_of(), random)
        cases.append(Case(f"seed {seed}", text))
    found = differences(cases)
    assert len({case.by_command()[0] for case in cases}) > 8
    assert not [(case.name, *both, str(case.report.failure)) for case, *both in found if not needs_rules(case)]
