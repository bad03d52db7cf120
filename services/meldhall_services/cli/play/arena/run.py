"""Playing an arena, and showing its results."""

import subprocess
import sys
from contextlib import closing

import msgspec
from rich import box
from rich.table import Column, Table

from meldhall.arena.results import Results, Scoreboard, Standing
from meldhall.arena.schedule import Plan
from meldhall.bots import STRATEGIES
from meldhall.stream.refusal import Refusal
from meldhall.worker.engine_loading import WARM_UP
from meldhall_services.cli.play.arena.player import needs_engine
from meldhall_services.cli.play.arena.pool import outcomes
from meldhall_services.cli.terminal.output import console, counted, plain, say, warn
from meldhall_services.cli.terminal.progress import progress

OWN = "MODULE:FUNCTION, such as mybot:choose for mybot.py"


def run(plan: Plan, cores: int, seconds: float, as_json: bool) -> None:
    for name in plan.bots:
        if ":" not in name and name not in STRATEGIES:
            house = ", ".join(STRATEGIES)
            raise Refusal("unknown_bot", f"There is no bot {name!r}: the house bots are {house}, and yours is {OWN}")
    if needs_engine(plan):  # or each process would compile it. A fault recurs in them, and is told there
        with progress("Preparing the gin engine"):
            subprocess.run([sys.executable, "-P", "-m", WARM_UP], check=False, capture_output=True)
    scoreboard = Scoreboard(plan)
    with progress("Playing", plan.matches) as advance, closing(outcomes(plan, cores, seconds)) as played:
        for fixture, outcome in played:
            if first := scoreboard.add(fixture, outcome):
                warn(f"{first.bot} forfeits a match in set {first.deals:,}: it {first.why}. More like it are counted")
            advance(1)
    if as_json:
        print(msgspec.json.encode(scoreboard.results()).decode(), flush=True)
    else:
        _show(plan, scoreboard.results())


def _show(plan: Plan, results: Results) -> None:
    sets = counted(plan.sets, "set")
    say(f"{plan.game.title}: {results.matches:,} matches on {sets} of mirrored deals, with seed {plan.seed}")
    console().print(_table([results.bots]))
    if len(results.groups) > 1:
        say("Against each other")
        console().print(_table(results.groups))


def _table(groups: list[list[Standing]]) -> Table:
    figures = (Column(name, justify="right") for name in ("Matches", "Won", "95% interval", "Mean total", "Forfeits"))
    table = Table(Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for group in groups:
        for each in group:
            (low, high), total = each.interval, "" if each.mean_total is None else f"{each.mean_total:,.1f}"
            won = f"{each.share:.1%}", f"{low:.1%} to {high:.1%}"
            table.add_row(plain(each.bot), f"{each.matches:,}", *won, total, f"{each.forfeits:,}")
        table.add_section()
    return table
