"""The flags and help of these commands. Each imports what it needs only when it runs, so that all start quickly."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option, Typer

from meldhall_services.cli import flags

PANEL = "Play"

app = Typer()


@app.command(rich_help_panel=PANEL)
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
    rich_help_panel=PANEL,
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False},
)
def tournament(context: Context) -> None:
    """Direct a tournament: entrants, rounds, rulings and standings."""
    from meldhall_services.cli.play.tournament.main import app

    app(context.args, prog_name=context.command_path)


@app.command(rich_help_panel=PANEL)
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


@app.command(rich_help_panel=PANEL)
def watch(
    link: Annotated[str, Argument(help="Any link to the table.")],
    delay: Annotated[int | None, Option(min=0, help="The broadcast, cards face up, so many seconds behind.")] = None,
    key: flags.TrustedKey = None,
) -> None:
    """Follow a table until its match ends."""
    from meldhall_services.cli.play import watch
    from meldhall_services.cli.terminal import failures

    failures.run(watch.run(link, delay, key))
