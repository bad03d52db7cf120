"""`meldhall player`: a profile, with its latest games."""

from contextlib import aclosing
from datetime import datetime

from meldhall.client import Profile, read_games, read_profile
from meldhall.table.stream_type import TableSummary
from meldhall_services.cli.play.tournament.show import grid, json
from meldhall_services.cli.play.watch import show_notice
from meldhall_services.cli.terminal.output import say

PATIENCE = 10.0  # seconds; somebody is waiting at a terminal


async def run(url: str, handle: str, most: int, as_json: bool) -> None:
    profile = await read_profile(url, handle, patience=PATIENCE, on_notice=show_notice)
    games = list[TableSummary]()
    async with aclosing(read_games(url, profile.id, patience=PATIENCE, on_notice=show_notice)) as listed:
        while len(games) < most and (game := await anext(listed, None)):
            games.append(game)
    if as_json:
        json({"profile": profile, "games": games})
        return
    show_profile(url, profile)
    if games:
        grid(["Opened", "Game", "Against", "Result", "Table"], (_row(profile, game) for game in games))


def show_profile(url: str, profile: Profile) -> None:
    marks = {"a bot": profile.bot, "closed": profile.closed, "suspended": profile.suspended}
    told = [profile.handle, *(mark for mark, holds in marks.items() if holds), f"since {_time(profile.created_at):%F}"]
    say(f"{', '.join(told)}  {url.rstrip('/')}/players/{profile.id}")
    if not profile.ratings:
        say("No rated games yet")
        return
    rows = (
        [
            rules,
            f"{each.rating}{'?' * each.provisional}",
            each.deviation,
            each.games,
            each.wins,
            each.draws,
            each.losses,
        ]
        for rules, each in profile.ratings.items()
    )
    say("")
    grid(["Game", "Rating", "Deviation", "Games", "Wins", "Draws", "Losses"], rows)
    say("")


def result_word(places: tuple[int, ...], seat: int) -> str:
    if len(places) != 2:
        return f"Place {places[seat]} of {len(places)}"
    return "Drew" if places[0] == places[1] else "Won" if places[seat] == 1 else "Lost"


def _row(profile: Profile, game: TableSummary) -> list[object]:
    seat = next((seat for seat, each in enumerate(game.seats) if each.account == profile.id), None)
    against = ", ".join(each.name for number, each in enumerate(game.seats) if number != seat)
    places = game.ending.places if game.ending else game.places
    result = [
        result_word(places, seat) if places and seat is not None else None,
        game.ending.label if game.ending else None,
    ]
    told = ", ".join(filter(None, result)) if game.status == "ended" else "In play"
    return [f"{_time(game.opened_at):%F %H:%M}", game.rules + ", rated" * game.rated, against, told, game.id]


def _time(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000).astimezone()
