"""What every `meldhall tournament` command shares: the settings that lead to the server, and clear failures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Argument, Option, Typer

from meldhall.stream.refusal import Refusal
from meldhall_services.cli import flags
from meldhall_services.cli.play.tournament.remote import Remote, parse_address
from meldhall_services.cli.remote import OwnServer, client_for
from meldhall_services.cli.terminal import failures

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


@dataclass(frozen=True)
class _Route(OwnServer):
    tournament: Which = None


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
        server = route.address()
        with suppress(Refusal):  # looking needs no token
            token = token or route.token()
    with client_for(server, token) as http:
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
