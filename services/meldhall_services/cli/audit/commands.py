"""The flags and help of these commands. Each imports what it needs only when it runs, so that all start quickly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option, Typer

from meldhall_services.cli import flags

PANEL = "Audit"

app = Typer()


@app.command(rich_help_panel=PANEL)
def verify(
    files: Annotated[list[str] | None, Argument(metavar="FILE...", help="Logs or bundles; - is stdin.")] = None,
    key: flags.TrustedKeys = None,
    receipt: Annotated[list[Path] | None, Option(metavar="FILE", help="Signed entries that the log must hold.")] = None,
    proof: Annotated[Path | None, Option(metavar="FILE", help="Proof that the log is in a ledger.")] = None,
    witness: flags.TrustedWitnesses = None,
    store: Annotated[bool, Option("--store", help="Verify all that is in the store, in place of files.")] = False,
    as_json: flags.Json = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Check every signature, shuffle, move and score in a log. Exits 1 if it fails, and 2 if it is incomplete."""
    if store == bool(files):
        raise BadParameter("Name the files to verify, or give --store")
    if (proof and len(files or ()) != 1) or (witness and store):
        raise BadParameter("--proof goes with one log, and --witness with a proof or with bundles")
    from meldhall_services.cli.audit import verify
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    with failures.explained():
        trust = verify.trust_of(key or (), receipt or (), proof, witness or ())
        if files:
            raise Exit(verify.verify_files(files, trust, as_json))
    raise Exit(failures.run(verify.verify_store(settings.Installation(home, database_url), trust, as_json)))


@app.command(rich_help_panel=PANEL)
def replay(
    source: Annotated[str, Argument(metavar="ID|FILE", help="A stored table, a log or a game record.")],
    at: Annotated[int | None, Option(metavar="SEQ", help="Show the table after this entry.")] = None,
    seat: Annotated[int | None, Option(metavar="N", help="Show only this seat's cards; seats count from 0.")] = None,
    table: Annotated[str | None, Option(metavar="ID", help="Of a file's tables.", show_default="the first")] = None,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Show a game, move by move or at one point. A log shows no hidden card of a hand that is not scored."""
    from meldhall_services.cli.audit import replay
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(replay.replay(settings.Installation(home, database_url), source, table, at, seat))


@app.command(rich_help_panel=PANEL)
def analyse(
    file: Annotated[str, Argument(metavar="FILE", help="A log or a game record; - is stdin.")],
    table: Annotated[str | None, Option(metavar="ID", help="Of a file's tables.", show_default="the first")] = None,
    as_json: flags.Json = False,
) -> None:
    """Show the mistakes in a game's scored hands, and each player's skill and luck."""
    from meldhall_services.cli.audit import analyse
    from meldhall_services.cli.terminal import failures

    with failures.explained():
        analyse.run(file, table, as_json)


@app.command(rich_help_panel=PANEL)
def check(files: Annotated[list[str], Argument(metavar="FILE...")], as_json: flags.Json = False) -> None:
    """Referee game records by the same rules as live play."""
    from meldhall_services.cli.audit import check

    raise Exit(check.run(files, as_json))


@app.command(rich_help_panel=PANEL)
@flags.taking(flags.ServerAddress)
def luck(
    server: flags.ServerAddress,
    files: Annotated[list[str] | None, Argument(metavar="FILE...", help="Logs; - is stdin.")] = None,
    tournament: Annotated[str | None, Option(metavar="ID|LINK", help="At a server, in place of files.")] = None,
    account: Annotated[str | None, Option(metavar="HANDLE", help="At a server, in place of files.")] = None,
    among: Annotated[
        int | None,
        Option(
            min=1,
            max=100_000_000,
            metavar="N",
            help="Allow for having looked at so many players.",
            show_default="those in the games; 1,000 for an account",
        ),
    ] = None,
    as_json: flags.Json = False,
    operator_token: flags.OperatorToken = None,
    home: flags.Home = None,
) -> None:
    """Weigh the luck of players' draws against chance."""
    if sum(map(bool, (files, tournament, account))) != 1:
        raise BadParameter("Name the logs to read, or give one of --tournament and --account")
    from meldhall_services.cli.audit import luck
    from meldhall_services.cli.remote import OwnServer
    from meldhall_services.cli.terminal import failures

    own = OwnServer(server.url, server.host, server.port, operator_token, home)
    with failures.explained():
        if tournament:
            report = luck.of_tournament(own, tournament, among)
        else:
            report = luck.of_account(own, account, among) if account else luck.of_files(files or (), among)
        luck.show(report, as_json)


@app.command(rich_help_panel=PANEL)
def export(
    stream: Annotated[str, Argument(metavar="ID")],
    record: Annotated[bool, Option("--record", help="A table's finished hands as a game record.")] = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Print a table's or tournament's log."""
    from meldhall_services.cli.audit import export
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(export.export(settings.Installation(home, database_url), stream, record))


@app.command("import", rich_help_panel=PANEL)
def import_log(
    file: Annotated[Path, Argument(metavar="FILE")],
    key: flags.TrustedKeys = None,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Verify a log of finished tables or tournaments, and load it into this installation for replay."""
    from meldhall.audit.verifier import trusting
    from meldhall_services.cli.audit import importing
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    with failures.explained():
        failures.run(importing.import_log(settings.Installation(home, database_url), file, trusting(key or ())))
