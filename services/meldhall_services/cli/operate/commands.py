"""The flags and help of these commands. Each imports what it needs only when it runs, so that all start quickly."""

from typing import Annotated

from typer import Argument, Option, Typer

from meldhall_services.cli import flags

PANEL = "Operate"

app = Typer()
keys_app = Typer(help="The installation's keys.", no_args_is_help=True)
app.add_typer(keys_app, name="keys", rich_help_panel=PANEL)


@app.command(rich_help_panel=PANEL)
@flags.taking(flags.Serving)
def serve(
    serving: flags.Serving,
    demo: Annotated[bool, Option("--demo", help="Offer bot games to watch.")] = False,
    lan: Annotated[bool, Option("--lan", help="Serve the local network, for phones.")] = False,
) -> None:
    """Run the gateway and all workers in one process."""
    from meldhall_services.cli.operate import serve
    from meldhall_services.cli.terminal import failures

    failures.run(serve.serve(serving, demo, lan), serving.log_level)


@app.command(rich_help_panel=PANEL)
@flags.taking(flags.Serving)
def service(
    serving: flags.Serving,
    name: Annotated[flags.Service, Argument(metavar="NAME")],
    metrics_port: flags.MetricsPort = None,
) -> None:
    """Run one service. Any number of each may run."""
    from meldhall_services.cli.operate import serve
    from meldhall_services.cli.terminal import failures

    failures.run(serve.service(name, serving, metrics_port), serving.log_level)


@keys_app.command("create")
def keys_create(home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Make a new installation's keys in the home, unless they are there."""
    from meldhall_services.cli.operate import keys
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(keys.create(settings.Installation(home, database_url)))


@keys_app.command("restore")
def keys_restore(file: flags.BackupFile, home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Take the keys alone from a backup. The store stays as it is."""
    from meldhall_services.cli.operate import keys
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(keys.restore(settings.Installation(home, database_url), file))


@keys_app.command("replace")
def keys_replace(home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Go on with new keys: make those that are missing, and have the store accept the ones in the home."""
    from meldhall_services.cli.operate import keys
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(keys.replace(settings.Installation(home, database_url)))


@app.command(rich_help_panel=PANEL)
def backup(file: flags.BackupFile, home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Write every entry, the ledger and the keys to one file. Play may go on meanwhile."""
    from meldhall_services.cli.operate import backup
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(backup.backup(settings.Installation(home, database_url), file))


@app.command(rich_help_panel=PANEL)
def restore(file: flags.BackupFile, home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Load a backup into an empty store of either kind, and its keys into the home."""
    from meldhall_services.cli.operate import backup
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(backup.restore(settings.Installation(home, database_url), file))


@app.command(rich_help_panel=PANEL)
def annul(
    author: Annotated[str, Option(help="Who rules this; it goes into each log.")] = "operator",
    reason: Annotated[str, Option(help="Why; it goes into each log.")] = "The store was restored from a backup",
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """End every unfinished table with a flagged ruling. Run it after a restore, before the server starts."""
    from meldhall_services.cli.operate import annul
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(annul.annul(settings.Installation(home, database_url), author, reason))


@app.command(rich_help_panel=PANEL)
def end(
    table: Annotated[str, Argument(metavar="ID", help="The table's id, or any link to it.")],
    author: Annotated[str, Option(help="Who rules this; it goes into the log.")] = "operator",
    reason: Annotated[str, Option(help="Why; it goes into the log.")] = "Ended by the operator",
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """End one table with a flagged ruling, and take it off the lobby. The server may be running."""
    from meldhall_services.cli.operate import annul
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(annul.end(settings.Installation(home, database_url), table, author, reason))


@app.command(rich_help_panel=PANEL)
def rebuild(home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Rebuild every projection from the events and the ledger. Play may go on meanwhile."""
    from meldhall_services.cli.operate import upkeep
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(upkeep.rebuild(settings.Installation(home, database_url)))


@app.command(rich_help_panel=PANEL)
def pack(
    older_than: Annotated[str, Option(metavar="DAYS", help="Since its end; 0 packs all.")] = flags.PACK_AFTER,
    shrink: Annotated[bool, Option("--shrink", help="Then write the store anew. Moves wait meanwhile.")] = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Compress each finished table, tournament and season into one row. Play may go on meanwhile."""
    from meldhall_services.cli.operate import pack
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(pack.pack(settings.Installation(home, database_url), older_than, shrink))


@app.command(rich_help_panel=PANEL)
def erase(
    stream: Annotated[str, Argument(metavar="ID", help="Its id, or any link to it; for an account, also its handle.")],
    reason: Annotated[str, Option(help="Why. It is kept for you alone, so name nobody.")],
    author: Annotated[str, Option(help="Who erases it.")] = "operator",
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Remove a finished table, a finished tournament or a closed account for good. The server may be running."""
    from meldhall_services.cli.operate import erase
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(erase.erase(settings.Installation(home, database_url), stream, author, reason, yes))


@app.command(rich_help_panel=PANEL)
def shards(
    count: Annotated[int | None, Argument(metavar="[N]")] = None,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Show or set the number of shards. Running services follow within two seconds."""
    from meldhall_services.cli.operate import upkeep
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(upkeep.shards(settings.Installation(home, database_url), count))


@app.command(rich_help_panel=PANEL)
def dead_letters(
    limit: Annotated[int, Option(min=1, max=10_000, help="How many to list, oldest first.")] = 20,
    discard: Annotated[bool, Option("--discard", help="Discard them all instead.")] = False,
    as_json: flags.Json = False,
    broker_url: flags.BrokerUrl = None,
) -> None:
    """List or discard the messages that no worker could handle."""
    from meldhall_services.cli.operate import dead_letters
    from meldhall_services.cli.terminal import failures

    failures.run(dead_letters.run(broker_url, limit, discard, as_json))
