"""The examples of docs/bots.md that need no server."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.manual import examples, page, section

PAGE = page("bots")
_, BOT = examples(section("bots", "A bot"), "python")
[MATCH] = examples(section("bots", "A match in Python"), "python")


def test_the_example_bot_plays_its_matches(tmp_path):
    (tmp_path / "mybot.py").write_text(BOT)
    arguments = shlex.split(re.search(r"(?m)^meldhall (simulate .*)", PAGE)[1])
    command = [Path(sys.executable).with_name("meldhall"), *arguments, "--json"]
    done = subprocess.run(command, cwd=tmp_path, env={"MELDHALL_HOME": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count('"places"')) == (0, 2), done.stderr


def test_the_example_match_is_played_to_its_target(capsys):
    exec(MATCH, {})
    assert int(re.fullmatch(r"Seat [01] wins with (\d+)\n", capsys.readouterr().out)[1]) >= 50
