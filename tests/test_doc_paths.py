"""Every source file or folder that the docs name in backticks exists."""

import re

import pytest

from tests.manual import PAGES, ROOT

BASES = [ROOT, ROOT / "shared/meldhall", ROOT / "services/meldhall_services"]  # a path may start at any of these


def source_paths(text):
    """Those with a slash that end as source files do, or start with one of our folders. NAME stands for a new one."""
    paths = re.findall(r"`(\.?\w[\w-]*/[\w./-]*)`", text)
    return [path for path in paths if "NAME" not in path and (is_source_file(path) or exists(path.split("/")[0]))]


def is_source_file(path):
    return path.endswith((".py", ".js", ".ts", ".css", ".html", ".sql"))


def exists(path):
    return any((base / path).exists() for base in BASES)


def missing(text):
    return [path for path in source_paths(text) if not exists(path)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_path_exists(page):
    assert missing(page.read_text("utf-8")) == []


def test_a_file_or_folder_that_has_moved_is_noticed():
    text = "`worker/loop.py`, `gone/export.py`, `store/gone`, `tests/rules`, `rules/NAME.py` and `application/json`"
    assert missing(text) == ["gone/export.py", "store/gone"]
