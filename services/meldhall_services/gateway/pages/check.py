"""The checking page: one file with everything inside it, the same from every server of a version."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from litestar import MediaType, Response, get
from litestar.params import FromQuery

from meldhall_services.gateway.pages.joined_modules import joined_modules
from meldhall_services.gateway.pages.render import HEADERS, STATIC_FOLDER, templates
from meldhall_services.gateway.routes.downloads import attachment

STYLES = ("site.css", "controls.css", "score-sheet.css", "check.css")


@get("/check", include_in_schema=False)
async def check_page(download: FromQuery[bool] = False) -> Response[str]:
    text, policy = whole_page()
    headers = HEADERS | {"Content-Security-Policy": f"{policy}; frame-ancestors 'self'"}
    saving = attachment("meldhall-check.html") if download else {}
    return Response(text, media_type=MediaType.HTML, headers=headers | saving)


@cache
def whole_page() -> tuple[str, str]:
    """With its policy, which the page holds too, so that a saved copy is still kept off the network."""
    script = joined_modules(STATIC_FOLDER / "js", "check/page.js")
    style = "\n".join((STATIC_FOLDER / "css" / name).read_text("utf-8") for name in STYLES)
    icon = b64encode((STATIC_FOLDER / "icon.svg").read_bytes()).decode()
    policy = (
        f"default-src 'none'; script-src {_source(script)}; style-src {_source(style)}; img-src data:; "
        "form-action 'none'; base-uri 'none'; require-trusted-types-for 'script'"
    )
    return templates.get_template("check.html").render(script=script, style=style, icon=icon, policy=policy), policy


def _source(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
