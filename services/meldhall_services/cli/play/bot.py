"""`meldhall bot`: play a seat, or a whole tournament, with a strategy."""

from pathlib import Path

from meldhall.client import Frame, View, play
from meldhall.client.links import Link
from meldhall.tournament.views.overview import Overview, PlayerView
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.cli.play.strategies import load_strategy
from meldhall_services.cli.play.watch import Narrator, show_notice
from meldhall_services.cli.terminal.output import say
from meldhall_services.runtime.settings import Installation


async def run(
    link: str, strategy: str, home: Path | None, key: str | None, patience: int, verbose: bool, as_account: bool
) -> None:
    account = await AccountFile(Link.read(link).url, home).bots_account(patience) if as_account else None
    show = Narrator().show if verbose else _Progress().show
    report = await play(
        link,
        load_strategy(strategy),
        account=account,
        folder=Installation(home).home / "seats",
        key=key,
        patience=patience,
        on_frame=show,
        on_wait=_Waiting().show,
        on_notice=show_notice,
    )
    say(f"Receipts for `meldhall verify --receipt` are in {report.receipts}", "dim")


class _Waiting:
    """One line for each wait in a tournament, however often the client looks for a table."""

    def __init__(self) -> None:
        self._said = ""

    def show(self, tournament: Overview, player: PlayerView) -> None:
        is_last = tournament.round and tournament.round >= tournament.rounds
        awaited = "the last results" if is_last else f"round {tournament.round + 1}"
        if player.out:
            line = f"{player.name} gets no further table. {player.out.text}"
        elif player.attendance == "present":
            line = f"{player.name} is checked in, and waiting for {awaited}"
        else:
            line = f"{player.name} is {player.attendance}, and gets no table unless the director changes that"
        if line != self._said:
            self._said = line
            say(f"{tournament.plan.name}: {line}")


class _Progress:
    """One line on sitting down, one for each hand and one for the result."""

    def __init__(self) -> None:
        self._table = ""
        self._scored = 0

    def show(self, frame: Frame[View]) -> None:
        view = frame.view
        names, seat, lines = [each.name for each in view.seats], view.seat or 0, []
        if view.id != self._table:
            self._table, self._scored = view.id, 0
            lines.append(f"Playing {view.rules} as {names[seat]} at {view.id}")
        totals = ", ".join(f"{name} {total:,}" for name, total in zip(names, view.totals, strict=True))
        if view.score and view.score.hand != self._scored:
            self._scored = view.score.hand
            lines.append(f"After hand {self._scored}: {totals}")
        if view.ending:
            lines.append(str(view.ending))
        if view.places and (not view.ending or view.ending.places):
            lines.append(f"{names[seat]} takes place {view.places[seat]} of {len(names)}")
        for line in lines:
            say(line)
