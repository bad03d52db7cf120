"""docs/rules.md as HTML, so that the rules are written once."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup

_HERE = Path(__file__).parent


@cache
def rulebook() -> Markup:
    """A wheel holds the file beside this one, and a checkout in docs/."""
    source = _HERE / "rules.md" if (_HERE / "rules.md").exists() else _HERE.parents[3] / "docs" / "rules.md"
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(source.read_text(encoding="utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
        token.attrs.pop("style", None)  # a column's alignment, which the pages' policy forbids
        for inline in token.children or ():
            if inline.type == "link_open" and not str(inline.attrGet("href")).startswith("#"):
                inline.attrs.clear()  # the rest of the manual is not served
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))
