"""The import contracts that `make lint` checks can fail, and leave nothing out."""

import sys
import tomllib
from pathlib import Path

from tests.growth.source_copy import SourceCopy


def test_an_impure_decision_a_circle_and_a_module_without_a_layer_each_break_one(tmp_path):
    source = SourceCopy(tmp_path)
    source.replace("shared/meldhall/table/decide/referee.py", "\nCOMMANDS =", "\nimport time\nCOMMANDS =")
    source.replace(
        "shared/meldhall/tournament/decide/director.py", "\nCOMMANDS =", "\nimport meldhall.store.connect\nCOMMANDS ="
    )
    source.replace("shared/meldhall/tournament/scores.py", "\nHALF =", "\nimport meldhall.tournament.state\nHALF =")
    (tmp_path / "shared/meldhall/loose.py").touch()
    said = " ".join(source.run(Path(sys.executable).with_name("lint-imports"), "--no-cache", status=1).split())
    assert "meldhall.table.decide.referee -> time" in said
    assert "meldhall.tournament.decide.director -> meldhall.store.connect" in said
    assert "No two modules import each other, however indirectly BROKEN" in said
    assert "meldhall.loose" in said


def test_a_package_of_the_library_is_held_to_purity_unless_it_is_named_here():
    root = Path(__file__).parents[2]
    contracts = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    [pure] = [each["source_modules"] for each in contracts if each["name"].endswith("is pure")]
    packages = {file.parent.name for file in root.glob("shared/meldhall/*/__init__.py")}
    impure = {name for name in packages if f"meldhall.{name}" not in pure}
    assert impure == {"bus", "client", "entrants", "reading", "store", "system", "throttle", "worker"}
