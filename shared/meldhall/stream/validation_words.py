"""What msgspec says of a wrong value, in words for someone who has only mistyped an address or a field."""

import re

_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "uuid": "a UUID",
    "null": "null",
}
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}


def reworded(message: str, name: str = "", whole: str = "The body") -> str:
    """`name` is that of the parameter; in a body the message names the place itself. One that is not known is kept."""
    said, _, place = message.partition(" - at `$")
    if (fault := _fault(said)) is None:
        return f"{name}: {message}" if name else message
    subject = name or place.strip(".`")
    return f"{f'“{subject}”' if subject else whole} {fault}"


def _fault(said: str) -> str | None:
    if found := re.fullmatch(r"Expected `([a-z |]+)`, got `(\w+)`", said):
        wanted = [_TYPES.get(each, each) for each in found[1].split(" | ") if each != "null"]
        given = "a fraction" if found[2] == "float" and "int" in found[1] else _TYPES.get(found[2], found[2])
        return f"must be {' or '.join(wanted)}, not {given}"
    if found := re.fullmatch(r"Expected `(?:int|float)` ([<>]=?) (-?[\d.]+)", said):
        return f"must be {_BOUNDS[found[1]]} {float(found[2]):,.16g}"
    if found := re.fullmatch(r"Expected `(\w+)` of length ([<>]=) (\d+)", said):
        unit = "character" if found[1] == "str" else "item"
        return f"must have {_BOUNDS[found[2]]} {int(found[3]):,} {unit}{'s' * (found[3] != '1')}"
    if said.startswith("Expected `str` matching regex"):
        return "is not in the right form; it may have been mistyped or cut short"
    if found := re.fullmatch(r"Invalid (?:enum )?value (.+)", said):
        return f"cannot be {found[1]}"
    return None
