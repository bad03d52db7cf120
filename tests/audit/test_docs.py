"""The manual's pages on the audit, the log format and backups: their examples run, and their tables are whole."""

import re
import shlex
import subprocess
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from infra.services import MELDHALL
from meldhall.audit.report import Verdict
from meldhall.catalogue.stream_types import STREAM_TYPES
from meldhall.moderation.acts import Act
from meldhall.rules.plays import Outcome, Play
from meldhall.stream.report import FailureCode, FlagCode
from meldhall.table.events import Ruling
from meldhall.tournament.events import Ruling as DirectorsRuling
from tests import manual
from tests.audit import games
from tests.audit.forgery import as_file
from tests.cli.inline import meldhall
from tests.cli.installations import holding
from tests.cli.running import environment
from tests.table.felt import Felt

AUDIT, FORMAT, BACKUP = map(manual.page, ("audit", "log-format", "backup"))
SHARED = {
    Play: "seat then signed_move rekey",
    Ruling: "seat author reason cites",
    DirectorsRuling: "author reason",
    Act: "author reason",
}  # said in prose
HEADINGS = {"account": "## An account's events", "moderation": "## The operator's acts"}


def rows(page):
    return dict(re.findall(r"^\| `(\w+)` \|([^|]*)\|", page, re.MULTILINE))


@pytest.mark.parametrize("page", [AUDIT, BACKUP], ids=["audit", "backup"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    holding(tmp_path / "home", games.play_on(Felt("vegas", options={"max_hands": 1}).dealt()))
    for line in "".join(manual.examples(page, "sh")).splitlines():
        program, *arguments = shlex.split(line)
        assert program == "meldhall"
        meldhall(*arguments, *([] if "--home" in arguments else ["--home", "home"]))
    for example in manual.examples(page, "python"):
        exec(example, {})


def test_the_commands_for_compose_back_up_restore_and_annul_with_a_home_for_each_project(tmp_path):
    holding(tmp_path / "meldhall", Felt().dealt())
    docker = f"""docker() {{
        [ "$*" = "compose down" ] && return
        [ "${{*:1:5}}" = "compose run --rm -T upkeep" ]
        {shlex.join(MELDHALL)} "${{@:6}}" --home "${{COMPOSE_PROJECT_NAME:-meldhall}}"
    }}
    """
    script, env = docker + "".join(manual.examples(BACKUP, "bash")), environment() | {"COMPOSE_PROJECT_NAME": ""}
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Annulled 1 table" in done.stdout


def test_the_second_verifier_passes_an_honest_log_and_catches_a_stacked_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [program], log = manual.examples(FORMAT, "python"), games.match("gin")
    Path("game.jsonl").write_bytes(as_file(log))
    exec(program, {})
    log[6]["secret"]["cards"].reverse()
    Path("game.jsonl").write_bytes(as_file(log))
    with pytest.raises(AssertionError):
        exec(program, {})


@pytest.mark.parametrize("kind", STREAM_TYPES, ids=lambda kind: kind.noun)
def test_every_event_is_listed_with_exactly_its_fields(kind):
    listed = rows(FORMAT.split(HEADINGS.get(kind.noun, f"## A {kind.noun}'s events"))[1].split("\n## ")[0])
    for event in kind.events:
        shared = " ".join(names for parent, names in SHARED.items() if issubclass(event, parent)).split()
        fields = [field for field in msgspec.structs.fields(event) if field.name not in shared]
        expected = {f"`{field.encode_name}`" + "?" * (not field.required and field.name != "seat") for field in fields}
        assert set(listed[event.name()].replace(",", " ").split()) == expected, event.name()


def test_every_verdict_code_and_outcome_is_listed():
    assert set(rows(AUDIT)) == {*get_args(Verdict), *get_args(FlagCode), *get_args(FailureCode)}
    assert all(f"`{outcome}`" in FORMAT for outcome in get_args(Outcome))
