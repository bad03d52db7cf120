"""A JavaScript module and all that it imports as one readable script, for a page that must work from a file.

It knows only named imports and exported declarations, as the formatter lays them out, and refuses anything else.
"""

import posixpath
import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "(\.[\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
# The last two would end or derail the element that holds the script.
_UNFIT = re.compile(r"^(import|export)\b.*|\bimport\.meta|await import\(|</(?i:script)|<!--", re.MULTILINE)


def joined_modules(folder: Path, entry: str) -> str:
    """Each module becomes a function that returns its exports, and runs after those that it imports."""
    bodies: dict[str, str] = {}
    needs: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) not in bodies:
            bodies[name], needs[name] = _as_function(name, (folder / name).read_text("utf-8"))
            waiting += needs[name]
    order = TopologicalSorter(needs).static_order()
    return "\n".join(["const MODULES = {};\n", *(f'MODULES["{name}"] = {bodies[name]}();\n' for name in order)])


def _as_function(name: str, source: str) -> tuple[str, list[str]]:
    """With the names of the modules that it imports."""
    needs = []

    def imported(found: re.Match[str]) -> str:
        needs.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2])))
        return f'const {found[1].replace(" as ", ": ")} = MODULES["{needs[-1]}"];'

    exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(imported, source))
    if unfit := _UNFIT.search(body):
        raise ValueError(f"{name} cannot be joined into one script, since it has: {unfit[0]}")
    return f"(() => {{\n{body}\nreturn {{ {exports} }};\n}})", needs
