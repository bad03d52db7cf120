"""`meldhall arena` as a user runs it."""

import json
import os
import signal
import subprocess

import psutil
import pytest

from infra.services import MELDHALL
from tests.bots.test_manual import BOT
from tests.cli.inline import meldhall as inline
from tests.cli.running import environment, meldhall
from tests.manual import examples, section

SHORT = ("arena", "--rules=gin", "--option=max_hands=1", "--json")
BOTS = """
import os, random, threading
from meldhall.bots import STRATEGIES

def loud(turn):
    print("thinking")
    return random.choice(list(set(turn.legal)))

def erring(turn):
    if turn.seat:
        os._exit(7)
    threading.Event().wait()

def stuck(turn):
    print("stuck", flush=True)
    while True:
        pass

"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    return tmp_path


def results(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_bot_that_hangs_or_ends_its_process_forfeits_and_the_others_play_on(folder):
    bots = "--bot=mine:erring", "--bot=greedy", "--bot=random"
    done = meldhall(*SHORT, *bots, "--matches=2", "--move-seconds=1", "--cores=2", cwd=folder)
    found = results(done)
    assert {each["bot"]: (each["matches"], each["forfeits"]) for each in found["bots"]} == {
        "greedy": (4, 0),
        "random": (4, 0),
        "mine:erring": (4, 4),
    }
    assert {each["fault"]: each["count"] for each in found["forfeits"]} == {"died": 2, "too_slow": 2}
    assert done.stderr.count("with exit code 7") == done.stderr.count("no answer in 1 s") == 1


@pytest.mark.parametrize(("bot", "said"), [("clever", "the house bots are"), (None, "Name 2 to 16 bots")])
def test_bots_that_cannot_play_are_refused(bot, said):
    assert said in inline(*SHORT, "--bot=greedy", *[f"--bot={bot}"] * bool(bot), expect=1).stderr


@pytest.mark.soak
def test_the_results_depend_on_the_seed_and_not_on_the_cores(folder):
    arguments = *SHORT, "--bot=mine:loud", "--bot=strong", "--bot=master", "--matches=30"
    one, three, other = (
        results(meldhall(*arguments, more, cwd=folder)) for more in ("--cores=1", "--cores=3", "--seed=2")
    )
    assert one == three
    assert one["bots"] != other["bots"]
    assert (one["bots"][-1]["bot"], one["forfeits"]) == ("mine:loud", [])


@pytest.mark.soak
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def choose(:", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(4)", "exit code 4"),
        ("import nothing_like_it", "nothing_like_it"),
        ("choose = 3", "no function 'choose'"),
    ],
)
def test_a_bot_that_cannot_be_loaded_stops_the_arena_in_one_sentence(tmp_path, source, said):
    (tmp_path / "bad.py").write_text(source)
    done = meldhall(*SHORT, "--bot=bad:choose", "--bot=greedy", cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert said in done.stderr


@pytest.mark.soak
@pytest.mark.parametrize("is_killed", [False, True])
def test_ctrl_c_or_a_kill_leaves_no_process(folder, is_killed):
    command = [*MELDHALL, *SHORT, "--bot=mine:stuck", "--bot=greedy", "--cores=2", "--move-seconds=600"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), cwd=folder, text=True, start_new_session=True, **pipes) as arena:
        assert "stuck" in arena.stderr.readline()
        children = psutil.Process(arena.pid).children()
        arena.kill() if is_killed else os.killpg(arena.pid, signal.SIGINT)
        out, errors = arena.communicate(timeout=30)  # until every child has closed them too
    assert (arena.returncode, out, errors.replace("stuck", "").strip()) == (-9 if is_killed else 130, "", "")
    assert len(children) >= 2


@pytest.mark.soak
def test_the_manuals_example_prints_what_it_shows(tmp_path):
    command, shown = examples(section("bots", "The arena"))
    (tmp_path / "mybot.py").write_text(BOT)
    assert meldhall(*command.split()[1:], cwd=tmp_path).stdout.split() == shown.split()
