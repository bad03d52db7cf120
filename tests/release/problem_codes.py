"""The code of every refusal that a route or the public library can give, as found in the source."""

import ast
from http import HTTPStatus
from importlib import import_module
from pathlib import Path
from typing import get_args

from litestar.exceptions import HTTPException

from meldhall.catalogue.stream_types import STREAM_TYPES
from meldhall.seeks.seek import Why
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.worker.caller import Unanswered, WorkerFailed
from meldhall_services.gateway.analyses import NoAnalyst
from meldhall_services.gateway.http.errors import problem

ROOT = Path(__file__).parents[2]
FOR_PEOPLE = {"cli", "dataset", "oversight", "runtime"}  # their refusals are printed without the code
REFUSALS = {"Refusal": 0, "CannotUnpack": 0, "BadLine": 1}  # each with the place of the code among its arguments
# Calls whose first argument, put into this pattern, is the code.
MADE = {"RateLimit": "{}", "ConcurrencyLimit": "too_many_{}"}


def problem_lines():
    """Each with the status that a route would give it."""
    computed = [*get_args(Why), *(unknown(each.noun).code for each in STREAM_TYPES)]  # `Why` a seek has ended
    found = {(code, problem(Refusal(code, "")).status) for code in computed}
    for module, name, argument in _calls():
        for text in _values(module, argument):
            code = MADE.get(name, "{}").format(text)
            found.add((code, 429 if name.endswith("Limit") else problem(Refusal(code, "")).status))
    of_routing = [HTTPException(status_code=each) for each in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)]
    for each in map(problem, [*of_routing, Unanswered(""), WorkerFailed(""), NoAnalyst("")]):
        found.add((each.code, each.status))
    return [f"{code} {int(status)}" for code, status in sorted(found)]


def _calls():
    for source in ROOT / "shared", ROOT / "services":
        for file in source.rglob("*.py"):
            parts, text = file.relative_to(source).with_suffix("").parts, file.read_text("utf-8")
            if parts[1] not in FOR_PEOPLE and any(name in text for name in REFUSALS | MADE):
                yield from ((".".join(parts), *call) for call in _calls_in(ast.parse(text)))


def _calls_in(tree):
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), [_, *_] as arguments) if name in REFUSALS | MADE:
                yield name, arguments[REFUSALS.get(name, 0)]
            case ast.ClassDef(bases=[ast.Name("Refusal")]):
                for inner in ast.walk(node):
                    match inner:
                        case ast.Call(ast.Attribute(attr="__init__"), [code, *_]):
                            yield "Refusal", code


def _values(module, argument):
    """None for a code that is only passed on."""
    match argument:
        case ast.Constant(value):
            yield value
        case ast.Name(name) if name.isupper():
            yield getattr(import_module(module), name)
        case ast.IfExp(body=one, orelse=other):
            yield from (*_values(module, one), *_values(module, other))
