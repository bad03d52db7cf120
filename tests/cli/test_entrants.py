"""`meldhall tournament entrants`: its notices, its questions and its flags."""

import json
import os
import pty
import subprocess

from tests.cli.inline import meldhall
from tests.cli.running import MELDHALL, environment

LISTED = "Magaca;Qoyska;Darajada\nQuill;Mara;1820\nBrandt;Teo;1640\n"
READ = [{"name": "Mara Quill", "rating": 1820}, {"name": "Teo Brandt", "rating": 1640}]


def test_a_script_is_refused_with_the_flag_that_settles_the_doubt():
    refused = meldhall("tournament", "entrants", "-", "--json", stdin=LISTED, expect=1)
    assert refused.stdout == ""
    assert "'Mara Quill', 'Teo Brandt' from B 'Qoyska' + A 'Magaca' (--name-columns B,A)" in refused.stderr
    shown = meldhall("tournament", "entrants", "-", "--json", "--name-columns", "B,A", stdin=LISTED)
    assert json.loads(shown.stdout) == READ
    assert "Names from columns B 'Qoyska' + A 'Magaca'; ratings from column C 'Darajada'." in shown.stderr


def test_a_slight_doubt_is_told_to_a_script():
    shown = meldhall("tournament", "entrants", "-", stdin="Cher\nAnn Lee\nBo Chen")
    assert "Cher" in shown.stdout
    assert "Taken as: A player. Otherwise A header or title (--header-row 1)" in shown.stderr


def test_a_person_is_asked_until_they_give_an_answer(tmp_path):
    (file := tmp_path / "list.csv").write_text(LISTED)
    ours, theirs = pty.openpty()
    try:
        os.write(ours, b"9\n2\n")
        command = [*MELDHALL, "tournament", "entrants", file, "--json"]
        done = subprocess.run(
            command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, env=environment(), timeout=100
        )
        assert json.loads(done.stdout) == READ
        assert b"Which names are right?" in os.read(ours, 10_000)
    finally:
        os.close(ours)
        os.close(theirs)
