"""A checkout that lacks the released commit is told why the release cannot be installed."""

import subprocess

import pytest

from tests.release.released import NoRelease, unpack


def test_a_shallow_clone_is_told_to_fetch_the_history(tmp_path):
    def git(*arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *author, *arguments], cwd=tmp_path, check=True, capture_output=True)

    git("init", "whole")
    for subject in "First", "Second":
        git("-C", "whole", "commit", "--allow-empty", "--message", subject)
    git("clone", "--depth", "1", (tmp_path / "whole").as_uri(), "shallow")
    with pytest.raises(NoRelease, match="this shallow clone lacks: run `git fetch --unshallow`"):
        unpack(tmp_path, tmp_path / "shallow")


def test_a_copy_without_history_is_told_to_use_a_clone(tmp_path):
    with pytest.raises(NoRelease, match="run the tests in a full clone"):
        unpack(tmp_path, tmp_path)
