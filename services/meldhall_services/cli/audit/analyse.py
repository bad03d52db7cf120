"""`meldhall analyse`: the best moves of a file's scored hands, and each player's skill and luck."""

import json
from collections import Counter
from collections.abc import Sequence

from msgspec import to_builtins
from rich import box
from rich.table import Table
from rich.text import Text

from meldhall.analysis.findings import GradedMove, HandAnalysis, skill_and_luck
from meldhall.analysis.hands import analyse
from meldhall.analysis.scored_hands import scored_hands
from meldhall_services.cli.audit.replay import chosen_table
from meldhall_services.cli.terminal.output import console, counted, plain, say, warn, with_suits

_UNGRADED = {"timed_out": "made by the clock", "unnamed_card": "made with a card that the record does not name"}
_EXPLAINED = {
    "engine": "Lost is the points that all of a player's moves are expected to lose to the engine's. Luck is how many "
    "points better than the mean their cards were.",
    "exact": "Lost is the chips that all of a player's moves are expected to lose to the best. Luck is how many chips "
    "better than the mean the cards were for them.",
    "strong": "No engine plays this game, so no move is called a mistake. Luck is how much less deadwood a player's "
    "draws left than the mean of the stock would have.",
}


def run(file: str, table: str | None, as_json: bool) -> None:
    game, chosen = chosen_table(file, table)
    names, found = [plain(each.name) for each in chosen.history.state.opened.seats], []
    for hand in map(analyse, scored_hands(chosen.entries, game.unnamed_draws)):
        found.append(hand)
        if as_json:
            for decision in hand.decisions:
                print(json.dumps({"hand": hand.hand, **to_builtins(decision)}))
        else:
            _show(hand, names)
        _warn_of_gaps(hand, names)
    if not found:
        warn("No hand has been scored, so there is nothing to analyse")
    elif not as_json:
        console().print(_summary(found, names))
        console().print(_EXPLAINED[found[0].method], style="dim")


def _show(hand: HandAnalysis, names: Sequence[str]) -> None:
    chances = [each.win for each in hand.chances]
    went = f": {names[0]}'s chance of the match goes from {chances[0]:.0%} to {chances[-1]:.0%}" if chances else ""
    say(f"Hand {hand.hand}{went}", "bold")
    for each in hand.decisions:
        if each.mistake or (each.loss is None and each.move != each.best):
            console().print(Text(f"{each.seq:>6}  {names[each.seat]}: ") + with_suits(_advice(each)), soft_wrap=True)


def _advice(move: GradedMove) -> str:
    if move.loss is None:
        return f"{move.move}, where strong would {move.best}"
    return f"{move.move} loses {move.loss:,g}{f' ± {move.error:g}' if move.error else ''}; best is {move.best}"


def _warn_of_gaps(hand: HandAnalysis, names: Sequence[str]) -> None:
    if hand.too_long:
        warn(f"Hand {hand.hand} is too long to analyse")
    for (seat, why), count in Counter((each.seat, each.why) for each in hand.ungraded).items():
        warn(f"Not graded in hand {hand.hand}: {counted(count, 'move')} of {names[seat]}, {_UNGRADED[why]}", "dim")


def _summary(hands: Sequence[HandAnalysis], names: Sequence[str]) -> Table:
    method = hands[0].method
    decisions = [each for hand in hands for each in hand.decisions]
    luck = [each for hand in hands for each in hand.luck]
    later = "House's cards" if method == "exact" else "Draws"
    headings = ("As strong",) if method == "strong" else ("Best", "Mistakes", "Lost", "Luck: deals")
    summary = Table("Player", box=box.SIMPLE_HEAD)
    for heading in ("Decisions", *headings, f"Luck: {later.lower()}"):
        summary.add_column(heading, justify="right")
    for seat, name in enumerate(names):
        sums = skill_and_luck(method, seat, decisions, luck)
        graded = () if method == "strong" else (f"{sums.mistakes:,}", f"{sums.loss:,.1f}", f"{sums.deal_luck:+,.1f}")
        summary.add_row(name, f"{sums.decisions:,}", f"{sums.agreed:,}", *graded, f"{sums.later_luck:+,.1f}")
    return summary
