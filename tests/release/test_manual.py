"""What holds for every page of the manual. Each topic's own tests run its examples."""

import json
import re
import shlex
from collections import Counter

import pytest

from tests.cli.running import meldhall
from tests.manual import PAGES, ROOT
from tests.release.surface import command_lines

README = (ROOT / "README.md").read_text("utf-8")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_no_two_headings_of_a_page_have_one_anchor(page):
    assert [anchor for anchor, count in Counter(anchors(page)).items() if count > 1] == []


@each_page
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_that_the_source_names_exists():
    files = [path for top in ("shared", "services", "infra", "tests") for path in (ROOT / top).rglob("*")]
    for file in [*files, *ROOT.iterdir()]:
        if file.suffix in {".py", ".js", ".html", ".yml", ".toml"} or file.name in {"Makefile", "Dockerfile"}:
            for path, anchor in re.findall(r"\b(docs/[a-z-]+\.md)#?([\w-]*)", file.read_text("utf-8", "replace")):
                assert (ROOT / path).exists(), f"{file}: {path}"
                assert not anchor or anchor in anchors(ROOT / path), f"{file}: {path}#{anchor}"


@each_page
def test_every_source_file_and_make_target_that_is_named_exists(page):
    text, makefile = page.read_text("utf-8"), (ROOT / "Makefile").read_text()
    tops = [ROOT, ROOT / "shared/meldhall", ROOT / "services/meldhall_services"]
    files = re.findall(r"`((?:[a-z_]+/)+[a-z_]+\.(?:py|yml))`", text)
    assert [file for file in files if not any((top / file).exists() for top in tops)] == []
    assert [target for target in re.findall(r"(?:`|^)make (\w+)", text, re.M) if f"\n{target}:" not in makefile] == []


def test_every_command_and_flag_that_is_named_exists():
    known = {word for line in command_lines() for word in re.split("[ /]", line)} | {"--help"}
    for page in PAGES:
        for line in re.findall(r"(?:`|^|bin/)meldhall ([a-z][^`\n|&#>]*)", page.read_text("utf-8"), re.MULTILINE):
            assert {line.split()[0], *re.findall(r"(?<!\S)--[a-z-]+", line)} <= known, f"{page.name}: {line}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in README] == []


def test_the_readmes_commands_play_a_game_and_verify_it(tmp_path):
    commands = [shlex.split(line, comments=True) for line in re.findall(r"^meldhall (.+)", README, re.MULTILINE)]
    assert [meldhall(*command, cwd=tmp_path, home=tmp_path).returncode for command in commands] == [0, 0, 0]
    assert json.loads(meldhall("verify", "--json", tmp_path / "game.jsonl").stdout)["verdict"] == "verified"
