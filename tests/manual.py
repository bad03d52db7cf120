"""The manual's pages, sections and examples, for the tests that run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def section(name, heading):
    """What is under a heading of the second level, with its subsections."""
    _, found = page(name).split(f"\n## {heading}\n")
    return found.partition("\n## ")[0]


def examples(text, language=r"\w+"):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
