"""Templates as pages, under a strict Content-Security-Policy, and the static files that they load."""

import mimetypes
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import MediaType, Response, route
from litestar.datastructures import CacheControlHeader
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from meldhall_services import web
from meldhall_services.gateway.games import described_games
from meldhall_services.gateway.http import errors
from meldhall_services.gateway.pages.previews import Preview
from meldhall_services.gateway.pages.rulebook import rulebook
from meldhall_services.gateway.route_context import Asking, context_of

WEB_FOLDER = Path(web.__file__).parent
STATIC_FOLDER = WEB_FOLDER / "static"
YEAR = 365 * 86_400
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


# The files are kept in memory, since a page asks for about a hundred and each read would need a thread.
_FILES = {
    f"/{file.relative_to(STATIC_FOLDER).as_posix()}": file.read_bytes()
    for file in sorted(STATIC_FOLDER.rglob("*"))
    if file.is_file()
}
# The path changes with the files, so browsers may keep them for good and never mix two releases.
STATIC = f"/static/{sha256(b''.join(_FILES.values())).hexdigest()[:12]}"

mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and modules would not load

templates = Environment(
    loader=FileSystemLoader(WEB_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals.update(
    static=STATIC, games=msgspec.to_builtins(described_games()), rulebook=rulebook, preview=Preview()
)


def page(request: Asking, template: str, status: int = 200, **values: object) -> Response[str]:
    context = context_of(request)
    about = {"url": context.url, "open_tables": context.open_tables, "idle": context.limits.idle}
    text = templates.get_template(template).render(values, path=request.scope["path"], **about)
    return Response(text, status_code=status, media_type=MediaType.HTML, headers=HEADERS)


@route(
    STATIC + "/{file_path:path}",
    http_method=["GET", "HEAD"],
    cache_control=CacheControlHeader(public=True, max_age=YEAR, immutable=True),
    include_in_schema=False,
)
async def static_file(file_path: FromPath[str]) -> Response[bytes]:
    if file_path not in _FILES:
        raise NotFoundException
    return Response(_FILES[file_path], media_type=mimetypes.guess_type(file_path)[0] or "application/octet-stream")


def respond(request: Asking, error: Exception) -> Response[Any]:
    """An error as a page for a browser that asked for one, and as problem JSON for everything else."""
    answer = errors.respond(request, error)
    if f"{request.scope['path']}/".startswith("/v1/") or "text/html" not in request.headers.get("accept", ""):
        return answer
    found = answer.content
    shown = page(request, "problem.html", found.status, problem=found)
    shown.headers.update(answer.headers)
    return shown
