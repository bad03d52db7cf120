"""The audit of tables with house rules."""

import json

import pytest

from meldhall.audit import verify
from meldhall.rules import GAMES
from tests.audit.forgery import as_file, failure_of, find, resigned
from tests.audit.house_games import TAMPERINGS, played, tampered
from tests.cli.inline import meldhall
from tests.release.released import released
from tests.rules.random_play import EVERY_HOUSE_RULE, house_rules


@pytest.mark.parametrize("rules", EVERY_HOUSE_RULE)
def test_an_honest_log_names_the_feature_and_verifies(rules):
    log = played(rules)
    assert log[0]["data"]["requires"] == ["house-rules"]
    assert verify(as_file(log)).verdict == "verified"


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_tampered_log_fails(name):
    log, (code, _) = tampered(name), TAMPERINGS[name]
    changed = next(entry for entry, true in zip(log, played("500"), strict=False) if entry["data"] != true["data"])
    assert failure_of(log) == (find(log, "dealt")["seq"] if code == "bad_shuffle" else changed["seq"], code)


def test_the_bonuses_of_gin_are_only_in_the_final_totals_and_may_not_be_left_out():
    log = played("gin")
    scored, ended = find(log, "hand_scored")["data"], find(log, "match_ended")
    assert scored["totals"] == scored["points"]
    assert ended["data"]["totals"] == [points and 2 * points + 125 for points in scored["points"]]
    ended["data"]["totals"] = scored["totals"]
    assert failure_of(resigned(log)) == (ended["seq"], "wrong_result")


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize("shape", [[], ["--tournament", "knockout", "--players", "2"]], ids=["table", "tournament"])
@pytest.mark.parametrize("rules", EVERY_HOUSE_RULE)
def test_the_released_verifier_says_unsupported_of_each_option_and_verified_of_its_default(rules, shape, tmp_path):
    def verdicts(options, status):
        given = [word for name, value in options.items() for word in ("--option", f"{name}={value}")]
        meldhall("simulate", "--rules", rules, "--option", "max_hands=1", *given, *shape, "--out", tmp_path / "log")
        theirs = json.loads(released().run("verify", "--json", tmp_path / "log", status=status))["verdict"]
        found = verify((tmp_path / "log").read_bytes()).verdict, theirs
        (tmp_path / "log").unlink()
        return found

    for options in [*({name: values[-1]} for name, values in house_rules(rules).items()), EVERY_HOUSE_RULE[rules]]:
        assert verdicts(options, status=2) == ("verified", "unsupported"), options
    if not shape:
        defaults = {name: GAMES[rules].option(name).default for name in house_rules(rules)}
        assert verdicts(defaults, status=0) == ("verified", "verified")
