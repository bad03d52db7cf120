"""The tables and examples of docs/operations.md."""

import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest
import typer
from prometheus_client import REGISTRY
from typer.testing import CliRunner

from meldhall_services.cli.main import app
from meldhall_services.runtime.workers import ROLES
from tests.cli.running import meldhall

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/operations.md").read_text("utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def rows(prefix):
    return set(re.findall(rf"^\| `({prefix}\w+)` \|", PAGE, re.MULTILINE))


def test_every_setting_is_listed():
    service = typer.main.get_command(app).commands["service"]
    assert rows("MELDHALL_") == {parameter.envvar for parameter in service.params} - {None}


def test_every_metric_is_listed():
    for module in ("gateway.app", *(f"{role}.spec" for role in ROLES)):
        import_module(f"meldhall_services.{module}")
    names = {each.name + "_total" * (each.type == "counter") for each in REGISTRY.collect()}
    assert rows("meldhall_") == {name for name in names if name.startswith("meldhall_")}


def test_every_command_is_one_that_the_program_takes():
    commands = [line for example in examples("sh") for line in example.splitlines() if line.startswith("meldhall ")]
    assert [line for line in commands if CliRunner().invoke(app, [*shlex.split(line)[1:], "--help"]).exit_code] == []


@pytest.mark.soak
def test_the_commands_of_upkeep_run(tmp_path, database_url, broker_url):
    for line in "".join(examples("sh")).splitlines():
        if line.startswith("meldhall ") and " service " not in line:
            done = meldhall(*shlex.split(line)[1:], home=tmp_path, database_url=database_url, broker_url=broker_url)
            assert (done.returncode, done.stderr) == (0, ""), line
