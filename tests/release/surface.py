"""What is public, as text. `python -m tests.release.surface` writes it to the files that a test compares it with."""

import asyncio
import inspect
import json
import tempfile
from importlib import import_module
from pathlib import Path
from typing import get_args

from typer.main import get_command

from meldhall_services.cli.main import app
from meldhall_services.cli.tournament.main import app as tournament_app
from tests.hall import open_hall

HERE = Path(__file__).parent
MODULES = ("meldhall.audit", "meldhall.bots", "meldhall.client", "meldhall.record", "meldhall.rules")
APPS = {"meldhall": app, "meldhall tournament": tournament_app}


def _parameters(function):
    """Names, kinds and which have defaults: all that a call depends on."""
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty)).replace("Ellipsis", "…")


def _described(name, thing):
    if inspect.isfunction(thing):
        yield name + _parameters(thing)
    elif inspect.isclass(thing):
        ours = [each for each in thing.__mro__ if each.__module__.startswith("meldhall")]
        yield f"{name}: class of {' '.join(each.__name__ for each in thing.__mro__[1:-1] if each.__name__[0] != '_')}"
        members = {member for each in ours for member in (*vars(each), *inspect.get_annotations(each))}
        for member in sorted(member for member in members if member[0] != "_" or member == "__init__"):
            yield from _described(f"{name}.{member}", inspect.getattr_static(thing, member, None))
    elif choices := [choice for choice in get_args(thing) if isinstance(choice, str)]:
        yield f"{name}: {' '.join(choices)}"
    else:
        yield name


def python_names():
    for module in map(import_module, MODULES):
        for name in sorted(module.__all__):
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))


def command_lines(path="meldhall", command=None):
    command = get_command(APPS[path]) if path in APPS else command
    for each in command.params:
        spelling = "/".join([*each.opts, *each.secondary_opts])
        default = "required" if each.required else f"= {each.default}"
        yield " ".join(filter(None, [path, spelling, default, each.envvar]))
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


SURFACES = {"python.txt": python_names, "commands.txt": command_lines, "openapi.txt": openapi_lines}

if __name__ == "__main__":
    for file, lines in SURFACES.items():
        (HERE / file).write_text("".join(f"{line}\n" for line in lines()), "utf-8")
