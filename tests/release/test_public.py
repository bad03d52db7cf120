import pytest

from tests.release.surface import HERE, SURFACES


@pytest.mark.parametrize("file", SURFACES)
def test_nothing_public_has_changed_unnoticed(file):
    """A line may be added on purpose. One that has gone or narrowed breaks somebody's program."""
    assert list(SURFACES[file]()) == (HERE / file).read_text("utf-8").splitlines()
