"""All the commands of `meldhall moderate`."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import quote, unquote, urlsplit

import msgspec
import typer
from typer import Argument, Option, Typer

from meldhall.moderation.reports.case import Outcome
from meldhall.moderation.views import ActView, CaseView, Verb
from meldhall.stream.refusal import Refusal
from meldhall_services.cli import flags
from meldhall_services.cli.moderate import show
from meldhall_services.cli.remote import OwnServer, Requests, client_for, decoded
from meldhall_services.cli.terminal import failures
from meldhall_services.cli.terminal.output import say

API = "/v1/moderation"
PAGE = 100
OPERATOR = "operator"

Item = TypeVar("Item")
Reason = Annotated[str, Option("--reason", "-r", help="For the record, which only the operator reads.")]
PublicReason = Annotated[str, Option("--reason", "-r", help="Public and permanent: it goes into the table's log.")]
Author = Annotated[str, Option(envvar="MELDHALL_AUTHOR", help="Who does it.")]
Name = Annotated[str, Argument(metavar="NAME", help="A player's name or handle, or a tournament's title.")]
Stream = Annotated[str, Argument(metavar="ID|LINK", help="A table or a tournament.")]
Player = Annotated[str, Argument(metavar="HANDLE|ID|LINK", help="An account.")]
Report = Annotated[str, Argument(metavar="ID", help="As `reports` shows it.")]
Most = Annotated[int, Option("--limit", min=1, help="How many, from the newest.")]

app = Typer(
    help="Keep order on a running server. Each act is recorded with its reason.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class _Page(msgspec.Struct, Generic[Item]):
    items: list[Item]
    next: str | None


def command(panel: str, name: str | None = None) -> Callable[[flags.Run], flags.Run]:
    """Register a function whose first parameter is `Requests` with the operator's token."""

    def register(function: flags.Run) -> flags.Run:
        @wraps(function)
        def run(server: OwnServer, **given: Any) -> None:
            with failures.explained(), client_for(server.address(), server.token()) as http:
                function(Requests(http), **given)

        return app.command(name, rich_help_panel=panel)(flags.taking(OwnServer)(run))

    return register


@app.command(rich_help_panel="Look")
@flags.taking(OwnServer)
def page(server: OwnServer) -> None:
    """Print the link to the operator's page. It holds the operator's token."""
    with failures.explained():
        say(f"{server.address().rstrip('/')}/operator#{quote(server.token())}")


@command("Look")
def reports(
    requests: Requests,
    closed: Annotated[bool, Option("--closed", help="Those that were settled or dismissed.")] = False,
    limit: Most = PAGE,
    as_json: flags.Json = False,
) -> None:
    """List the open reports, by name or player."""
    status = "closed" if closed else "open"
    _print(_items(requests, "reports", CaseView, limit, status=status), show.case, f"No {status} reports", as_json)


@command("Look")
def record(requests: Requests, limit: Most = PAGE, as_json: flags.Json = False) -> None:
    """List the acts, newest first."""
    _print(_items(requests, "acts", ActView, limit), show.act, "No acts", as_json)


@command("Reports")
def settle(requests: Requests, report: Report, reason: Reason, author: Author = OPERATOR) -> None:
    """Close a report that has been dealt with."""
    _close(requests, report, "settled", reason, author)


@command("Reports")
def dismiss(requests: Requests, report: Report, reason: Reason, author: Author = OPERATOR) -> None:
    """Close a report that calls for nothing."""
    _close(requests, report, "dismissed", reason, author)


@command("Names")
def mask(requests: Requests, name: Name, reason: Reason, author: Author = OPERATOR) -> None:
    """Replace a name and its look-alikes wherever the server shows them. They remain in the logs."""
    _act(requests, "mask", name, reason, author)


@command("Names")
def unmask(requests: Requests, name: Name, reason: Reason, author: Author = OPERATOR) -> None:
    """Show a masked name again."""
    _act(requests, "unmask", name, reason, author)


@command("Tables and tournaments")
def hide(requests: Requests, stream: Stream, reason: Reason, author: Author = OPERATOR) -> None:
    """Take one off every list, search and profile. Its link still opens it."""
    _act(requests, "hide", _named_in(stream), reason, author)


@command("Tables and tournaments", "show")
def show_again(requests: Requests, stream: Stream, reason: Reason, author: Author = OPERATOR) -> None:
    """List a hidden one again."""
    _act(requests, "show", _named_in(stream), reason, author)


@command("Tables and tournaments")
def end(
    requests: Requests,
    table: Annotated[str, Argument(metavar="ID|LINK")],
    reason: PublicReason,
    author: Author = OPERATOR,
) -> None:
    """Annul a table in play. A tournament gives the same players a new one."""
    _act(requests, "end", _named_in(table), reason, author)


@command("Accounts")
def suspend(requests: Requests, player: Player, reason: Reason, author: Author = OPERATOR) -> None:
    """Stop an account from signing in, and end all its sessions' access at once."""
    _act(requests, "suspend", _named_in(player), reason, author)


@command("Accounts")
def reinstate(requests: Requests, player: Player, reason: Reason, author: Author = OPERATOR) -> None:
    """End a suspension."""
    _act(requests, "reinstate", _named_in(player), reason, author)


@command("Accounts")
def strike(
    requests: Requests,
    player: Player,
    reason: Reason,
    author: Author = OPERATOR,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Take all an account's games, past and future, out of the ratings. It cannot be undone."""
    if not yes and not (sys.stdin.isatty() and typer.confirm("A strike cannot be undone. Go ahead?", err=True)):
        raise Refusal("not_confirmed", "Nothing was changed. A strike cannot be undone, so confirm it with --yes")
    _act(requests, "strike", _named_in(player), reason, author)


def _named_in(text: str) -> str:
    """The id or handle in a link to a page. The link's server is never contacted."""
    parts = urlsplit(text).path.split("/") if text.startswith(("http://", "https://")) else []
    return unquote(parts[2]) if len(parts) > 2 else text


def _act(requests: Requests, verb: Verb, subject: str, reason: str, author: str) -> None:
    body = {"act": verb, "subject": subject, "reason": reason, "author": author}
    with requests.answer("POST", f"{API}/acts", body) as answer:
        show.done(decoded(answer, ActView))


def _close(requests: Requests, report: str, outcome: Outcome, reason: str, author: str) -> None:
    if not report.startswith("r-"):
        raise Refusal("bad_request", "Give the report's id, such as r-5kq2…, which `meldhall moderate reports` shows")
    body = {"report": report, "outcome": outcome, "reason": reason, "author": author}
    with requests.answer("POST", f"{API}/reports/close", body) as answer:
        say(f"{outcome.capitalize()} the reports of {decoded(answer, CaseView).subject.name}")


def _items(requests: Requests, route: str, shape: type[Item], limit: int, **query: str) -> Iterator[Item]:
    before = None
    while limit > 0:
        asked = {"limit": min(limit, PAGE), "before": before, **query}
        with requests.answer("GET", f"{API}/{route}", query=asked) as answer:
            found = decoded(answer, _Page[shape])  # type: ignore[valid-type]
        yield from found.items
        before, limit = found.next, limit - len(found.items) if found.next else 0


def _print(found: Iterator[Item], draw: Callable[[Item], None], none: str, as_json: bool) -> None:
    items = list(found)
    if as_json:
        print(json.dumps(msgspec.to_builtins(items)))
        return
    for item in items:
        draw(item)
    if not items:
        say(none)
