"""What every `meldhall tournament` command shares: the settings that lead to the server, and clear failures."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import httpx
from typer import Argument, Option, Typer

from meldhall.refusal import Refusal
from meldhall_services.cli import failures, flags
from meldhall_services.cli.keys import load_operator_token
from meldhall_services.cli.settings import Installation
from meldhall_services.cli.tournament.remote import Remote, parse_address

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
Player = Annotated[str, Argument(metavar="PLAYER")]
Csv = Annotated[bool, Option("--csv", help="Print CSV for a spreadsheet.")]

Run = Callable[..., None]


def _reach(
    tournament: Which = None,
    url: flags.Url = None,
    host: flags.Host = "127.0.0.1",
    port: flags.Port = 8400,
    operator_token: flags.OperatorToken = None,
    home: flags.Home = None,
) -> tuple[httpx.Client, str | None]:
    """The operator's token is never sent to a server that only a link has named."""
    server, stream, token = parse_address(tournament) if tournament else (None, None, None)
    if not server:
        server = url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        with suppress(Refusal):  # looking needs no token
            token = token or operator_token or load_operator_token(Installation(home and Path(home)).home)
    if token and not (token.isascii() and token.isprintable()):
        raise Refusal("bad_setting", "The token holds characters that no token has; copy the link again")
    try:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=server, headers=headers, timeout=30, verify=server.startswith("https")), stream
    except httpx.InvalidURL as error:
        raise Refusal("bad_setting", f"{server!r} is no address: {error}") from None


def command(panel: str, name: str | None = None) -> Callable[[Run], Run]:
    """Register a function whose first parameter is a `Remote`. Typer sees the parameters of `_reach` in its place."""

    def register(function: Run) -> Run:
        own = list(inspect.signature(function).parameters.values())[1:]
        shared = inspect.signature(_reach).parameters

        @wraps(function)
        def run(**given: Any) -> None:
            with failures.explained():
                http, stream = _reach(**{each: given.pop(each) for each in shared})
                with http:
                    function(Remote(http, stream), **given)

        run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *shared.values())}
        return app.command(name, rich_help_panel=panel)(run)

    return register
