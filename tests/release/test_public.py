import pickle
import re

import pytest

from meldhall.client import BrokenLog, IllegalMove
from meldhall.record import BadLine
from tests.release.python_surface import PROMISED, exported
from tests.release.surface import HERE, SURFACES

DOCS = HERE.parents[1] / "docs"


@pytest.mark.parametrize("file", SURFACES)
def test_nothing_public_has_changed_unnoticed(file):
    """A line may be added on purpose. One that has gone or narrowed breaks somebody's program."""
    assert list(SURFACES[file]()) == (HERE / file).read_text("utf-8").splitlines()


def test_the_manuals_examples_import_only_what_is_public():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    imports = re.findall(r"^from (meldhall\S*) import (.+)", manual, re.MULTILINE)
    named = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    assert "meldhall.client.play" in named
    assert named - exported().keys() == set()


@pytest.mark.parametrize("cls", PROMISED, ids=lambda cls: cls.__name__)
def test_the_manual_lists_exactly_the_members_that_are_promised(cls):
    table = (DOCS / "bots.md").read_text("utf-8").split(f"| a `{cls.__name__}` has |")[1].split("\n\n")[0]
    listed = re.findall(r"`(\w+)", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    assert sorted(listed) == sorted(PROMISED[cls].split())


@pytest.mark.parametrize(
    "error", [BadLine(3, "throw_back", "No"), IllegalMove("wrong_phase", "draw", "No"), BrokenLog("t-1", 3, "is gone")]
)
def test_a_refusal_can_come_back_from_a_pool_of_processes(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (type(error), str(error), vars(error))
