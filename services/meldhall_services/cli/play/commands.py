"""The flags and help of these commands. Each imports what it needs only when it runs, so that all start quickly."""

from contextlib import nullcontext
from math import inf, isnan
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Context, Option, Typer

from meldhall_services.cli import flags

PANEL = "Play"
_ONLY_WITH_SEEK = ("games", "casual", "seats", "turn", "bank", "house_bot_after", "house_bot", "url", "host", "port")

app = Typer()
_group = app.command(
    rich_help_panel=PANEL,
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True, "allow_interspersed_args": False},
)

_BOTS = "random, greedy, strong, master (which outside gin is strong), or your own"


@app.command(rich_help_panel=PANEL)
def simulate(
    rules: flags.Rules,
    option: flags.GameOptions = None,
    players: Annotated[int | None, Option(min=1, show_default="2, or 8 in a tournament")] = None,
    tables: Annotated[int, Option(min=1, max=1_000_000, help="How many matches to play.")] = 1,
    bot: Annotated[
        list[str] | None, Option(metavar="NAME|MODULE:FUNCTION", help=f"Once for each seat: {_BOTS}.")
    ] = None,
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


@app.command(rich_help_panel=PANEL)
def arena(
    rules: flags.Rules,
    bot: Annotated[list[str], Option(metavar="NAME|MODULE:FUNCTION", help="Once for each bot.")],
    option: flags.GameOptions = None,
    matches: Annotated[int, Option(min=1, help="For each group of bots that meets.")] = 200,
    seats: Annotated[int, Option(min=2, max=8, help="At each table.")] = 2,
    seed: Annotated[int, Option(min=0, max=2**53, help="Another gives other deals.")] = 1,
    move_seconds: Annotated[float, Option(min=0.1, max=3_600, help="A bot that takes longer forfeits.")] = 10,
    cores: Annotated[int | None, Option(min=1, max=256, help="How many to play on.", show_default="all")] = None,
    as_json: flags.Json = False,
) -> None:
    """Measure bots against each other on mirrored deals, with confidence intervals."""
    from meldhall.arena.schedule import planned
    from meldhall.rules import game
    from meldhall.system import processes
    from meldhall_services.cli.play.arena.run import run
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    if isnan(move_seconds):
        raise BadParameter("--move-seconds must be a number")
    with failures.explained():
        plan = planned(game(rules, settings.game_options(rules, option or ())), tuple(bot), seats, matches, seed)
        run(plan, cores or processes.cores(), move_seconds, as_json)


@_group
def tournament(context: Context) -> None:
    """Direct a tournament: entrants, rounds, rulings and standings."""
    from meldhall_services.cli.play.tournament.main import app

    app(context.args, prog_name=context.command_path)


@_group
def account(context: Context) -> None:
    """Make an account for yourself or a bot, sign in and out, or replace its secret."""
    from meldhall_services.cli.play.account.main import app

    app(context.args, prog_name=context.command_path)


@app.command(rich_help_panel=PANEL)
@flags.taking(flags.ServerAddress)
def player(
    server: flags.ServerAddress,
    handle: Annotated[str, Argument(metavar="HANDLE", help="Or an account's id.")],
    games: Annotated[int, Option(min=0, metavar="N", help="How many of the latest games to list.")] = 10,
    as_json: flags.Json = False,
) -> None:
    """Show a player's ratings and games."""
    from meldhall_services.cli.play import player
    from meldhall_services.cli.terminal import failures

    failures.run(player.run(server.address(), handle, games, as_json))


def _seeking(*names: str, **more: Any) -> Any:
    return Option(*names, rich_help_panel="Seeking", **more)


@app.command(rich_help_panel=PANEL)
@flags.taking(flags.ServerAddress)
def bot(
    server: flags.ServerAddress,
    context: Context,
    link: Annotated[
        str | None,
        Argument(help="An invitation to a table, or a personal link to a tournament. With --seek, a server."),
    ] = None,
    strategy: Annotated[str, Option(metavar="NAME|MODULE:FUNCTION", help=f"One of {_BOTS}.")] = "strong",
    key: flags.TrustedKey = None,
    patience: Annotated[
        int,
        Option(
            min=0, help="Seconds to wait for a server that is out of reach.", show_default="300; no end with --seek"
        ),
    ] = 300,
    verbose: Annotated[bool, Option("--verbose", help="Show every move.")] = False,
    home: flags.Home = None,
    as_account: Annotated[bool, Option("--account", help="Play the link as the bot's account at that server.")] = False,
    seek: Annotated[str | None, _seeking(metavar="GAME", help="Find games as the bot's account: gin, 500 …")] = None,
    games: Annotated[int | None, _seeking(min=1, metavar="N", help="Stop after so many.", show_default="never")] = None,
    casual: Annotated[bool, _seeking("--casual", help="Games that are not rated.")] = False,
    seats: Annotated[int, _seeking(min=2, max=8, help="At each table.")] = 2,
    turn: Annotated[int, _seeking(min=1, metavar="SECONDS", help="For a turn. Only equal clocks meet.")] = 45,
    bank: Annotated[int, _seeking(min=0, metavar="SECONDS", help="In a match, for longer turns.")] = 120,
    house_bot_after: Annotated[
        int | None, _seeking(min=0, metavar="SECONDS", help="Then play a house bot.", show_default="never")
    ] = None,
    house_bot: Annotated[
        Literal["random", "greedy", "strong", "master"], _seeking(help="Which one. Outside gin, master is strong.")
    ] = "strong",
) -> None:
    """Play a seat or a whole tournament, or seek one game after another. Run it again to resume."""
    from meldhall.client import Clock
    from meldhall_services.cli.play import bot, seeker
    from meldhall_services.cli.play.account.kept import AccountFile
    from meldhall_services.cli.play.strategies import load_strategy
    from meldhall_services.cli.terminal import failures
    from meldhall_services.runtime import settings

    def is_given(name: str) -> bool:
        source = context.get_parameter_source(name)
        return source is not None and source.name == "COMMANDLINE"

    if seek is None:
        if link is None:
            raise BadParameter("Give a LINK to play, or --seek GAME")
        if stray := next(filter(is_given, _ONLY_WITH_SEEK), None):
            raise BadParameter(f"--{stray.replace('_', '-')} goes with --seek")
        failures.run(bot.run(link, strategy, home, key, patience, verbose, as_account))
        return
    if link and ("#" in link or "/tables/" in link or "/tournaments/" in link):
        raise BadParameter("--seek takes a server's address, and no link to a table or tournament")
    with failures.explained():
        file, folder = AccountFile(link or server.address(), home), settings.Installation(home).home / "seats"
        playing = seeker.Playing(
            load_strategy(strategy), folder, key, patience if is_given("patience") else inf, verbose
        )
    wanted = seeker.Wanted(seek, not casual, seats, Clock(turn, bank), games, house_bot_after, house_bot)
    failures.run(seeker.run(file, wanted, playing))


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
