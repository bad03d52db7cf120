"""What every `meldhall tournament` command shares: the settings that lead to the server, and clear failures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import httpx
from typer import Argument, Option, Typer

from meldhall.stream.refusal import Refusal
from meldhall.system import network
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament.remote import Remote, parse_address
from meldhall_services.cli.terminal import failures
from meldhall_services.runtime.keys import load_operator_token
from meldhall_services.runtime.settings import Installation

SECONDS = 30.0  # to wait for a server or a proxy

app = Typer(
    help="Direct a tournament on a running server. A PLAYER is a number, a name, or a part of one name.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Which = Annotated[
    str | None,
    Option(
        "--tournament",
        "-t",
        envvar="MELDHALL_TOURNAMENT",
        metavar="ID|LINK",
        help="Its id, or the director's link, which names the server and holds the token too.",
        rich_help_panel="Settings",
    ),
]
Server = Annotated[str | None, flags.setting("url", "The server.", show_default="by --host and --port")]
Player = Annotated[str, Argument(metavar="PLAYER")]
Csv = Annotated[bool, Option("--csv", help="Print CSV for a spreadsheet.")]


@dataclass(frozen=True)
class _Route:
    """The server's own settings, so that a shell in which it was started finds it."""

    tournament: Which = None
    url: Server = None
    host: Annotated[str, flags.setting("host", "The server's address.")] = "127.0.0.1"
    port: Annotated[int, flags.setting("port", "The server's port.", min=0, max=65535)] = 8400
    operator_token: flags.OperatorToken = None
    home: flags.Home = None


@dataclass(frozen=True)
class _AskingRoute(_Route):
    yes: Annotated[
        bool, Option("--yes", "-y", envvar="MELDHALL_YES", help="Say what it will upset, but do not ask.")
    ] = False


@contextmanager
def _reached(route: _Route) -> Iterator[Remote]:
    """The operator's token is never sent to a server that only a link has named."""
    server, stream, token = parse_address(route.tournament) if route.tournament else (None, None, None)
    if not server:
        server = route.url or f"http://{f'[{route.host}]' if ':' in route.host else route.host}:{route.port}"
        with suppress(Refusal):  # looking needs no token
            token = token or route.operator_token or load_operator_token(Installation(route.home).home)
    if token and not (token.isascii() and token.isprintable()):
        raise Refusal("bad_setting", "The token holds characters that no token has; copy the link again")
    try:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        transport = network.Transport(network.Route.to(httpx.URL(server)), SECONDS)
        http = httpx.Client(base_url=server, headers=headers, timeout=SECONDS, transport=transport)
    except httpx.InvalidURL as error:
        raise Refusal("bad_setting", f"{server!r} is no address: {error}") from None
    with http:
        yield Remote(http, stream, isinstance(route, _AskingRoute) and not route.yes)


def command(panel: str, name: str | None = None, asks: bool = False) -> Callable[[flags.Run], flags.Run]:
    """Register a function whose first parameter is a `Remote`. One that `asks` may want confirming at a terminal."""

    def register(function: flags.Run) -> flags.Run:
        @wraps(function)
        def run(route: _Route, **given: Any) -> None:
            with failures.explained(), _reached(route) as remote:
                function(remote, **given)

        return app.command(name, rich_help_panel=panel)(flags.taking(_AskingRoute if asks else _Route)(run))

    return register
