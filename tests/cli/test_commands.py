import json
import socket
from importlib.metadata import version
from typing import get_args

import httpx
import pytest

from meldhall.stream.refusal import Refusal
from meldhall.tournament import plan
from meldhall_services.cli import flags
from meldhall_services.cli.terminal.output import plain, with_suits
from meldhall_services.runtime.keys import FILES, create_keys, load_keys
from meldhall_services.runtime.settings import changed_limits
from tests.cli.inline import meldhall as inline
from tests.cli.running import meldhall, serving


def results(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_version_is_the_distributions():
    assert inline("--version").stdout == f"meldhall {version('meldhall')}\n"


def test_the_flags_of_a_plan_have_the_plans_limits():
    for name in "Seats", "Rounds", "Cut":
        flag, field = get_args(getattr(flags, name))[1], get_args(getattr(plan, name))[1]
        assert (flag.min, flag.max) == (field.ge, field.le)
    assert (flags.Format, get_args(flags.Rounds)[1].show_default) == (plan.Format, str(plan.USUAL_ROUNDS))


def test_keys_are_private_and_made_once(tmp_path):
    first, again = (inline("keys", "create", "--home", tmp_path / "home") for _ in range(2))
    assert first.output.split()[-1] == again.output.split()[-1] == load_keys(tmp_path / "home").signer.key
    assert {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "home").iterdir()} == dict.fromkeys(
        FILES, 0o600
    )


def test_a_key_saved_by_an_editor_is_the_same_key_and_a_cut_one_is_named(tmp_path):
    create_keys(tmp_path)
    key, path = load_keys(tmp_path).signer.key, tmp_path / "signing.key"
    digits = path.read_text().strip()
    path.write_text(f"\ufeff{digits.upper()}\r\n", "utf-8")
    assert load_keys(tmp_path).signer.key == key
    path.write_text(digits[:-2])
    with pytest.raises(Refusal, match=r"signing\.key is damaged"):
        load_keys(tmp_path)


def test_a_lone_service_makes_no_key_and_says_what_to_run(tmp_path):
    done = meldhall("service", "dealer", home=tmp_path)
    assert (done.returncode, "meldhall keys create" in done.stderr, list(tmp_path.iterdir())) == (1, True, [])


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = meldhall("serve", home=tmp_path, port=(port := taken.getsockname()[1]))
    assert (done.returncode, f"port {port}" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.mark.parametrize("change", ["speed=5", "body", "body=0", "body=lots", "idle=999999999"])
def test_a_limit_that_makes_no_sense_is_refused(change):
    with pytest.raises(Refusal, match=change.partition("=")[0]):
        changed_limits([change])


@pytest.mark.soak
def test_a_seeded_simulation_plays_the_same_games_with_a_bot_of_ones_own(tmp_path):
    (tmp_path / "mine.py").write_text("def choose(turn):\n    return turn.random.choice(turn.legal)\n")
    arguments = ["simulate", "--rules=gin", "--option=max_hands=2", "--tables=3", "--json"]
    arguments += ["--bot=mine:choose", "--bot=greedy", "--seed"]
    first, again, other = (results(meldhall(*arguments, seed, "--out", "g.jsonl", cwd=tmp_path)) for seed in (1, 1, 2))
    assert first == again != other
    assert [set(table) for table in first] == [{"id", "totals", "places"}] * 3
    assert results(meldhall("verify", "--json", tmp_path / "g.jsonl"))[0]["verdict"] == "verified"


def test_a_simulation_that_fails_says_why_and_keeps_the_old_file(tmp_path):
    (tmp_path / "mine.py").write_text("def choose(turn):\n    return 'fold'\n")
    (out := tmp_path / "g.jsonl").write_text("precious")
    done = meldhall(
        *["simulate", "--rules", "gin", "--bot", "mine:choose", "--bot", "greedy", "--out", "g.jsonl"], cwd=tmp_path
    )
    assert (done.returncode, "played 'fold'" in done.stderr, out.read_text()) == (1, True, "precious")


def test_a_seed_is_refused_on_a_configured_store(tmp_path, database_url):
    done = meldhall("simulate", "--rules", "basic", "--seed", 1, home=tmp_path, database_url=database_url)
    assert (done.returncode, "--seed is refused" in done.stderr) == (1, True)


def test_the_demo_starts_games_only_for_someone_who_looks_and_they_can_be_exported(tmp_path):
    with serving("--demo", home=tmp_path) as url, httpx.Client(base_url=url, trust_env=False) as http:
        assert "of 0 streams" in meldhall("rebuild", home=tmp_path).stdout
        first, again = (
            {table["id"] for table in http.get("/v1/tables?player=greedy bot").json()["items"]} for _ in "12"
        )
        assert first == again != set()
    table = first.pop()
    assert results(meldhall("export", table, home=tmp_path))[0]["stream"] == table
    assert "no table or tournament t-none" in meldhall("export", "t-none", home=tmp_path).stderr


def test_names_are_harmless_at_a_terminal_and_cards_have_suits():
    assert plain("A\x1b[2J\nB") == r"A\x1b[2J\nB"
    assert with_suits("Ann discards Th, not X").plain == "Ann discards 10♥, not Joker"
