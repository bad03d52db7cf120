"""The flags and help of these commands. Each imports what it needs only when it runs, so that all start quickly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from meldhall_services.cli import flags

PANEL = "Ledger"

ServerUrl = Annotated[str, Argument(metavar="URL", help="The server's address.")]
Once = Annotated[bool, Option("--once", help="Stop at the last leaf that there is now.")]

app = Typer()


@app.command(rich_help_panel=PANEL)
def follow(
    url: ServerUrl,
    start: Annotated[int, Option("--from", min=0, metavar="INDEX", help="The first leaf to print.")] = 0,
    origin: Annotated[str | None, Option(help="That of the leaves before it. Stop if any of those is lost.")] = None,
    once: Once = False,
) -> None:
    """Print a line of JSON for each table and tournament that has ended, and wait for more."""
    from meldhall_services.cli.ledger import follow
    from meldhall_services.cli.terminal import failures

    failures.run(follow.run(url, start, origin, once))


@app.command(rich_help_panel=PANEL)
def witness(
    name: Annotated[str, Option(help="This witness's name, such as rivals.example/witness.")],
    ledger: Annotated[list[str], Option(metavar="VKEY", help="A ledger to witness, as its /ledger page names it.")],
    home: flags.Home = None,
    host: flags.Host = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8410,
) -> None:
    """Cosign the checkpoints of other servers' ledgers, and refuse any that does not extend the last."""
    from meldhall_services.cli.ledger import witness
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(witness.run(settings.Installation(home).home, name, ledger, host, port), "info")


@app.command(rich_help_panel=PANEL)
def monitor(
    url: ServerUrl,
    logs: Annotated[bool, Option("--logs", help="Verify each leaf's log too, and hold it against the leaf.")] = False,
    start: Annotated[int, Option("--from", min=0, metavar="INDEX", help="The first leaf whose log is verified.")] = 0,
    key: flags.TrustedKeys = None,
    witness: flags.TrustedWitnesses = None,
    once: Once = False,
    state: Annotated[Path | None, Option(metavar="FILE", help="Its copy.", show_default="in the home")] = None,
    home: flags.Home = None,
) -> None:
    """Keep a copy of a ledger, and check that it only grows. Exits 1 at a fault, and 2 after a warning."""
    from meldhall.audit.verifier import trusting
    from meldhall.stream.refusal import Refusal
    from meldhall_services.cli.ledger import monitor
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    with failures.explained():
        if start and not logs:
            raise Refusal("bad_setting", "--from names the first leaf whose log is verified, so it needs --logs")
        trust = trusting(key or (), witnesses=witness or ())
        path = state or monitor.usual_state(settings.Installation(home).home, url)
    raise Exit(failures.run(monitor.run(url, path, trust, start if logs else None, once)))


@app.command(rich_help_panel=PANEL)
def ratings(
    url: ServerUrl,
    as_json: Annotated[bool, Option("--json", help="Print every rating, and the verdict, as one JSON object.")] = False,
    top: Annotated[int, Option(min=1, metavar="N", help="How many players of each game the tables show.")] = 100,
    key: flags.TrustedKeys = None,
    state: Annotated[Path | None, Option(metavar="FILE", help="Keep the ledger here, to fetch less next time.")] = None,
) -> None:
    """Recompute a server's ratings from its ledger. Exits 1 if its leaderboards differ."""
    from meldhall.audit.verifier import trusting
    from meldhall_services.cli.ledger import ratings
    from meldhall_services.cli.terminal import failures

    with failures.explained():
        trust = trusting(key or ())
    raise Exit(failures.run(ratings.run(url, trust, state, top, as_json)))


@app.command(rich_help_panel=PANEL)
def dataset(
    folder: Annotated[Path, Argument(metavar="DIR", help="It gets the folders matches, hands and moves.")],
    url: Annotated[str | None, Option(help="Any server's address.", show_default="your own store")] = None,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Add the games that have ended since the last run to Parquet files. Exits 2 if some could not be read."""
    from importlib.util import find_spec

    from meldhall.stream.refusal import Refusal
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    with failures.explained():
        if not find_spec("pyarrow"):
            raise Refusal("no_extra", "This needs PyArrow, which is the extra `dataset`: pip install '.[dataset]'")
    from meldhall_services.cli.ledger import dataset

    where = settings.Installation(home, database_url) if url is None else url
    raise Exit(failures.run(dataset.run(folder.expanduser(), where)))
