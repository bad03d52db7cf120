"""The public Python API as text: the exported names, and the fields of every type that they lead to."""

import inspect
import re
from dataclasses import is_dataclass
from importlib import import_module
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from meldhall.client import Clock, HouseBot
from meldhall.record import Deal, Note, Record, Reshuffle
from meldhall.rules import Game, Match, Move, Play

MODULES = ("meldhall.audit", "meldhall.bots", "meldhall.client", "meldhall.record", "meldhall.rules")

# These two are also how games are written and ruled on, so they promise no more than this.
PROMISED = {
    Game: "name title version min_players max_players options lowest_wins",
    Match: "game stage hands totals places winners to_move pack next_dealer dealt legal judge played "
    "to_reshuffle reshuffled score scored board shown arrangement exposed",
}
CONSTRUCTED = (Clock, HouseBot, Record, Deal, Reshuffle, Note, Play)  # by programs, which only read all other types


def exported():
    """Each public name, with what it names."""
    modules = map(import_module, MODULES)
    return {f"{module.__name__}.{name}": getattr(module, name) for module in modules for name in sorted(module.__all__)}


def python_lines():
    return _Surface().lines()


class _Surface:
    def __init__(self):
        self._reached = []  # our classes that some line mentions

    def lines(self):
        first = {}
        for name, thing in exported().items():
            if first.setdefault(id(thing), name) == name:
                yield from self._described(name, thing)
            else:
                yield f"{name} is {first[id(thing)]}"
        for cls in self._reached:  # which grows meanwhile
            if id(cls) not in first:
                yield from sorted(
                    f"{cls.__name__}.{name}: {self._type(of)}" for name, of in get_type_hints(cls).items()
                )

    def _described(self, name, thing):
        if inspect.isfunction(thing):
            yield self._function(name, thing)
        elif inspect.isclass(thing):
            yield from self._class(name, thing)
        elif thing is Move or not get_origin(thing):
            yield name
        else:
            yield f"{name} = {self._type(thing)}"

    def _class(self, name, cls):
        """Without what it inherits from a class that is listed itself."""
        bases = [each for each in cls.__mro__[1:] if issubclass(each, Exception) or each in exported().values()]
        yield f"class {name}" + (f"({', '.join(each.__name__ for each in bases)})" if bases else "")
        if issubclass(cls, CONSTRUCTED):
            yield name + self._parameters(cls, {})
        members = _members(cls).difference(dir(Exception), *map(_members, bases))
        for member in PROMISED[cls].split() if cls in PROMISED else sorted(members):
            yield self._member(f"{name}.{member}", cls, member) if member in members else f"{name}.{member} has gone"

    def _member(self, name, cls, member):
        found = inspect.getattr_static(cls, member, None)
        if inspect.isfunction(function := getattr(found, "__func__", found)):
            return self._function(name, function)
        hint = get_type_hints(found.fget)["return"] if isinstance(found, property) else get_type_hints(cls).get(member)
        return f"{name}: {self._type(hint)}" if hint else name

    def _function(self, name, function):
        hints = get_type_hints(function)
        kind = "async " if inspect.iscoroutinefunction(function) else ""
        return f"{kind}{name}{self._parameters(function, hints)} -> {self._type(hints['return'])}"

    def _parameters(self, called, hints):
        words = []
        for each in inspect.signature(called).parameters.values():
            if each.kind is each.KEYWORD_ONLY and "*" not in words:
                words.append("*")
            hint = f": {self._type(hints[each.name])}" if each.name in hints else ""
            plain = isinstance(each.default, NoneType | int | float | str | tuple)
            default = "" if each.default is each.empty else f" = {each.default!r}" if plain else " = …"
            words.append(each.name + hint + default)
        return f"({', '.join(words)})"

    def _type(self, hint):
        """The same in every version of Python, wherever the type is defined."""
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Literal:
            return " | ".join(sorted(map(repr, arguments)))
        if origin in (Union, UnionType):
            return "Move" if hint == Move else " | ".join(sorted(map(self._type, arguments)))
        if isinstance(hint, list):
            return f"[{', '.join(map(self._type, hint))}]"
        if origin:
            return self._type(origin) + self._type(list(arguments))
        if _is_ours(hint) and hint not in self._reached:
            self._reached.append(hint)
        return {None: "None", NoneType: "None", ...: "..."}.get(hint) or hint.__name__


def _is_ours(hint):
    return inspect.isclass(hint) and hint.__module__.startswith("meldhall.")


def _members(cls):
    found = set()
    for each in filter(_is_ours, cls.__mro__):
        found |= {*vars(each), *inspect.get_annotations(each)}
        if "__init__" in vars(each) and not is_dataclass(each):
            found |= set(re.findall(r"self\.(\w+)(?::.*)? = ", inspect.getsource(each.__init__)))
    return {member for member in found if member[0] != "_"}
