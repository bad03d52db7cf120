"""What is public, as text. `python -m tests.release.surface` writes it to the files that a test compares it with."""

import asyncio
import json
import tempfile
from dataclasses import fields
from pathlib import Path

from typer.main import get_command

from meldhall.bots import STRATEGIES
from meldhall.rules import GAMES
from meldhall.throttle.limits import Limits
from meldhall_services.cli.main import app
from meldhall_services.cli.moderate.main import app as moderate_app
from meldhall_services.cli.play.account.actions import SECRET_VARIABLE
from meldhall_services.cli.play.account.main import app as account_app
from meldhall_services.cli.play.tournament.main import app as tournament_app
from tests.hall import open_hall
from tests.release.problem_codes import problem_lines
from tests.release.python_surface import python_lines

HERE = Path(__file__).parent
APPS = {
    "meldhall": app,
    "meldhall account": account_app,
    "meldhall tournament": tournament_app,
    "meldhall moderate": moderate_app,
}


def command_lines(path="meldhall", command=None):
    command = get_command(APPS[path]) if path in APPS else command
    for each in command.params:
        spelling = "/".join([*each.opts, *each.secondary_opts])
        default = "required" if each.required else f"= {each.default}"
        choices = "|".join(map(str, getattr(each.type, "choices", ())))
        yield " ".join(filter(None, [path, spelling, choices, default, each.envvar]))
    for name, below in sorted(getattr(command, "commands", {}).items()):
        yield f"{path} {name}"
        yield from command_lines(f"{path} {name}", below)


def _without_prose(schema):
    if isinstance(schema, list):
        return [_without_prose(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    prose = [key for key in ("description", "summary", "title") if isinstance(schema.get(key), str)]
    return {key: _without_prose(value) for key, value in schema.items() if key not in prose}


async def _openapi():
    with tempfile.TemporaryDirectory() as home:
        async with open_hall(Path(home)) as hall:
            return _without_prose((await hall.http.get("/openapi.json")).json())


def openapi_lines():
    """One line for each operation and each schema, so that a difference names what changed."""
    schema = asyncio.run(_openapi())
    for path, operations in sorted(schema["paths"].items()):
        for method, operation in sorted(operations.items()):
            errors = " ".join(status for status in operation["responses"] if status >= "400")
            operation["responses"] = {key: value for key, value in operation["responses"].items() if key < "400"}
            yield f"{method.upper()} {path} [{errors}] {json.dumps(operation, sort_keys=True)}"
    for name, shape in sorted(schema["components"]["schemas"].items()):
        yield f"{name} {json.dumps(shape, sort_keys=True)}"


def setting_lines():
    """The names that flags and routes take as values, and the one variable that has no flag."""
    yield SECRET_VARIABLE
    yield from (f"--limit {limit.name}" for limit in fields(Limits))
    for rules, game in GAMES.items():
        yield from (f"{rules} {option.name} = {option.default!r}" for option in game.offered())
    yield from (f"--strategy {name}" for name in STRATEGIES)


SURFACES = {
    "python.txt": python_lines,
    "commands.txt": command_lines,
    "settings.txt": setting_lines,
    "openapi.txt": openapi_lines,
    "problems.txt": problem_lines,
}

if __name__ == "__main__":
    for file, lines in SURFACES.items():
        (HERE / file).write_text("".join(f"{line}\n" for line in lines()), "utf-8")
