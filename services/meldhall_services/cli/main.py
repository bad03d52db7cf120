"""The `meldhall` command. Each command imports what it needs only when it runs, so that all start quickly."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Exit, Option, Typer

from meldhall_services.cli import flags

app = Typer(
    help="A Rummy server whose every game can be proved.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
keys_app = Typer(help="The installation's keys.", no_args_is_help=True)
app.add_typer(keys_app, name="keys", rich_help_panel="Operate")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"meldhall {version('meldhall')}")
        raise Exit


@app.callback()
def before_any_command(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
) -> None:
    pass


@app.command(rich_help_panel="Operate")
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


@app.command(rich_help_panel="Operate")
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


@app.command(rich_help_panel="Play")
def simulate(
    rules: flags.Rules,
    option: flags.GameOptions = None,
    players: Annotated[int | None, Option(min=1, show_default="2, or 8 in a tournament")] = None,
    tables: Annotated[int, Option(min=1, max=1_000_000, help="How many matches to play.")] = 1,
    bot: Annotated[list[str] | None, Option(metavar="NAME|MODULE:FUNCTION", help="Once for each seat.")] = None,
    tournament: Annotated[flags.Format | None, Option(help="Play a tournament of this format.")] = None,
    seats: flags.Seats = None,
    rounds: flags.Rounds = None,
    cycles: flags.Cycles = None,
    cut: flags.Cut = None,
    seed: Annotated[int | None, Option(help="Deal the same cards in every run.")] = None,
    out: Annotated[Path | None, Option(help="Write the log here.")] = None,
    as_json: flags.Json = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
    broker_url: flags.BrokerUrl = None,
) -> None:
    """Let bots play whole matches, or a whole tournament, through the real workers."""
    from meldhall.system.disk import replacing
    from meldhall_services.cli.play import simulate
    from meldhall_services.cli.play.tournament.simulate import planned, simulate_tournament
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    given = {"seats": seats, "rounds": rounds, "cycles": cycles, "cut": cut}
    shape = {name: value for name, value in given.items() if value}
    if tables > 1 if tournament else shape:
        raise BadParameter("--seats, --rounds, --cycles and --cut go with --tournament, and --tables does not")
    installation, bots = settings.Installation(home, database_url, broker_url), bot or ()
    with failures.explained(), replacing(out) if out else nullcontext() as file:
        options = settings.game_options(rules, option or ())
        if tournament:
            plan = planned(tournament, rules, options, shape)
            failures.run(simulate_tournament(installation, plan, players, bots, seed, file, as_json))
        else:
            opening = simulate.opening(rules, options, players, bots)
            failures.run(simulate.simulate_tables(installation, opening, bots, tables, seed, file, as_json))


@app.command(
    rich_help_panel="Play",
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False},
)
def tournament(context: Context) -> None:
    """Direct a tournament: entrants, rounds, rulings and standings."""
    from meldhall_services.cli.play.tournament.main import app

    app(context.args, prog_name=context.command_path)


@app.command(rich_help_panel="Play")
def bot(
    link: Annotated[str, Argument(help="An invitation to a table, or a personal link to a tournament.")],
    strategy: Annotated[str, Option(metavar="NAME|MODULE:FUNCTION", help="random, greedy, or your own.")] = "strong",
    key: flags.TrustedKey = None,
    patience: Annotated[int, Option(min=0, help="Seconds to wait for a server that is out of reach.")] = 300,
    verbose: Annotated[bool, Option("--verbose", help="Show every move.")] = False,
    home: flags.Home = None,
) -> None:
    """Play a seat, or a whole tournament. Run it again with the same link to resume."""
    from meldhall_services.cli.play import bot
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(bot.run(link, strategy, settings.Installation(home).home, key, patience, verbose))


@app.command(rich_help_panel="Play")
def watch(
    link: Annotated[str, Argument(help="Any link to the table.")],
    delay: Annotated[int | None, Option(min=0, help="The broadcast, cards face up, so many seconds behind.")] = None,
    key: flags.TrustedKey = None,
) -> None:
    """Follow a table until its match ends."""
    from meldhall_services.cli.play import watch
    from meldhall_services.cli.terminal import failures

    failures.run(watch.run(link, delay, key))


@app.command(rich_help_panel="Audit")
def verify(
    files: Annotated[list[str] | None, Argument(metavar="FILE...", help="Logs; - is standard input.")] = None,
    key: flags.TrustedKeys = None,
    receipt: Annotated[list[Path] | None, Option(metavar="FILE", help="Signed entries that the log must hold.")] = None,
    store: Annotated[bool, Option("--store", help="Verify all that is in the store, in place of files.")] = False,
    as_json: flags.Json = False,
    home: flags.Home = None,
    database_url: flags.DatabaseUrl = None,
) -> None:
    """Check every signature, shuffle, move and score in a log. Exits 1 if it fails, and 2 if it is incomplete."""
    if store == bool(files):
        raise BadParameter("Name the files to verify, or give --store")
    from meldhall_services.cli.audit import verify
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    with failures.explained():
        trust = verify.trust_of(key or (), receipt or ())
        if files:
            raise Exit(verify.verify_files(files, trust, as_json))
    raise Exit(failures.run(verify.verify_store(settings.Installation(home, database_url), trust, as_json)))


@app.command(rich_help_panel="Audit")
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


@app.command(rich_help_panel="Audit")
def check(files: Annotated[list[str], Argument(metavar="FILE...")], as_json: flags.Json = False) -> None:
    """Referee game records by the same rules as live play."""
    from meldhall_services.cli.audit import check

    raise Exit(check.run(files, as_json))


@app.command(rich_help_panel="Audit")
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


@app.command(rich_help_panel="Operate")
def backup(file: flags.BackupFile, home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Write every entry and the keys to one file. Play may go on meanwhile."""
    from meldhall_services.cli.operate import backup
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(backup.backup(settings.Installation(home, database_url), file))


@app.command(rich_help_panel="Operate")
def restore(file: flags.BackupFile, home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Load a backup into an empty store of either kind, and its keys into the home."""
    from meldhall_services.cli.operate import backup
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(backup.restore(settings.Installation(home, database_url), file))


@app.command(rich_help_panel="Operate")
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


@app.command(rich_help_panel="Operate")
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


@app.command("import", rich_help_panel="Audit")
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


@app.command(rich_help_panel="Operate")
def rebuild(home: flags.Home = None, database_url: flags.DatabaseUrl = None) -> None:
    """Rebuild every projection from the events. Play may go on meanwhile."""
    from meldhall_services.cli.operate import upkeep
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    failures.run(upkeep.rebuild(settings.Installation(home, database_url)))


@app.command(rich_help_panel="Operate")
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


@app.command(rich_help_panel="Operate")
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
