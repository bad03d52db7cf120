import re

import pytest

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
    table = (DOCS / "house-bots.md").read_text("utf-8").split(f"| a `{cls.__name__}` has |")[1].split("\n\n")[0]
    listed = re.findall(r"`(\w+)", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    assert sorted(listed) == sorted(PROMISED[cls].split())
