"""A game's options. One definition validates an option, reads it from text and describes it to people."""

from typing import Generic, Literal, Self, TypeVar, overload

from msgspec import Struct

from meldhall.rules.cards import quoted
from meldhall.stream.refusal import Refusal

Value = int | bool | str
V = TypeVar("V", int, bool, str)

LARGEST = 1_000_000


class OtherDefault(Struct, frozen=True):
    """While `option` has `value`, this is the default instead."""

    option: str
    value: Value
    default: Value


class Option(Struct, frozen=True, kw_only=True):
    """A number has a minimum and a maximum; a choice has choices, which may be numbers; a switch is true or false.

    `told` has a sentence for the players of a table that changes the option: under the value as text, or else under
    `*`, with `{}` where the value goes. It is empty if there is nothing to tell. The option has no effect while the
    one that it `needs` is at its default.
    """

    name: str
    kind: Literal["number", "choice", "switch"]
    default: Value
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[Value, ...] = ()
    explanation: str
    unless: OtherDefault | None = None
    told: dict[str, str] = {}
    needs: str | None = None

    def checked(self, value: object) -> Value:
        # Exact types, since Python holds that True == 1.
        if isinstance(value, int | str) and type(value) is type(self.default) and self._allows(value):
            return value
        raise Refusal("bad_option", f"{self.name} must be {self._allowed()}, not {quoted(value)}")

    def from_text(self, text: str) -> Value:
        word = text.lower()
        if self.kind == "switch":
            return self.checked({"true": True, "false": False}.get(word, text))
        is_number = word.isascii() and word.isdigit() and len(word) < 20
        return self.checked(int(word) if is_number else word)

    def _allows(self, value: Value) -> bool:
        if self.minimum is not None and self.maximum is not None:
            return self.minimum <= int(value) <= self.maximum
        return self.kind == "switch" or value in self.choices

    def _allowed(self) -> str:
        if self.kind == "number":
            return f"a whole number from {self.minimum:,} to {self.maximum:,}"
        *others, last = map(str, self.choices or ("true", "false"))
        return f"{', '.join(others)} or {last}"


class Preset(Struct, frozen=True):
    """A named set of options that many people play by."""

    name: str
    title: str
    options: dict[str, Value]


class Setting(Generic[V]):
    """Declares an option in a game's class. On a game, the attribute of that name is the option's value.

    An option that is added after a release names a `feature`, and its default must be how the game was played before.
    At that default it is left out of logs and records. Otherwise the log requires the feature.
    """

    def __init__(self, default: V, feature: str | None = None, **description: object) -> None:
        self.feature = feature
        self._description = {"default": default, **description}

    def told(self, sentence: str | dict[str, str], needs: str | None = None) -> Self:
        """How a player is told of a value other than the default: see `Option`."""
        self._description |= {"told": {"*": sentence} if isinstance(sentence, str) else sentence, "needs": needs}
        return self

    def __set_name__(self, owner: type, name: str) -> None:
        self.option = Option(name=name, **self._description)  # type: ignore[arg-type]

    @overload
    def __get__(self, game: None, owner: type) -> Self: ...
    @overload
    def __get__(self, game: object, owner: type) -> V: ...
    def __get__(self, game: object, owner: type) -> Self | V:
        return self  # A game keeps each value in its own attribute, which Python looks at first.


def number(
    default: int,
    explanation: str,
    *,
    minimum: int = 1,
    maximum: int = LARGEST,
    unless: OtherDefault | None = None,
    feature: str | None = None,
) -> Setting[int]:
    return Setting(
        default, feature, kind="number", minimum=minimum, maximum=maximum, explanation=explanation, unless=unless
    )


def choice(choices: tuple[V, ...], explanation: str, feature: str | None = None) -> Setting[V]:
    """The first is the default."""
    return Setting(choices[0], feature, kind="choice", choices=choices, explanation=explanation)


def switch(explanation: str, feature: str | None = None) -> Setting[bool]:
    """Off by default."""
    return Setting(False, feature, kind="switch", explanation=explanation)
