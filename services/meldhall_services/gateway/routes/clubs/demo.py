"""The demo's club: six members named after birds, and a season with three real-card evenings played and one begun."""

import random

from meldhall.club import events
from meldhall.club.decide import ChangeClub, FoundClub
from meldhall.season.events import EVENT_PREFIX, PREFIX, Scoring
from meldhall.stream.command import Command, command_id, order
from meldhall.tournament.commands import Close, GiveResult, Start
from meldhall.tournament.schedule import next_format
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.gateway.route_context import RouteContext
from meldhall_services.gateway.routes.tournaments.access import send
from meldhall_services.gateway.routes.tournaments.create import TournamentRequest, planned
from meldhall_services.gateway.tokens import DIRECTOR

AUTHOR = "The demo"
_MEMBERS = tuple(events.Newcomer(name) for name in ("Avocet", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar"))
_CAME = ((1, 2, 3, 4, 5, 6), (1, 2, 4, 6), (1, 2, 3, 4, 5, 6), (1, 2, 3, 4, 5, 6))  # each evening


async def make_demo_club(context: RouteContext) -> None:
    """Every step has a fixed id, so a server that starts again goes on from where it was, and has one such club."""
    backend, club = context.backend, context.tokens.stream_id(events.PREFIX, "demo")
    season = context.tokens.stream_id(PREFIX, "demo")
    evenings = [f"{season}{EVENT_PREFIX}{number}" for number in range(1, len(_CAME) + 1)]
    steps: list[Command] = [
        FoundClub("Demo Rummy Club", AUTHOR, None, context.nonce()),
        ChangeClub(events.PeopleAdded("member", _MEMBERS, context.nonce())),
        ChangeClub(events.SeasonAnnounced(season, "Winter league", Scoring(coming=1, best=3))),
    ]
    for number, (event, came) in enumerate(zip(evenings, _CAME, strict=True), 1):
        asked = TournamentRequest(f"Demo evening {number}", "swiss", "gin", rounds=2, play="cards")
        steps.append(ChangeClub(events.EventPlanned(event, season, *planned(context, asked), came, False)))
    for number, step in enumerate(steps):
        await backend.caller.ask(order(club, step, command_id(club, number)))
    await backend.clubs.records(club, or_older=False)
    for number, event in enumerate(evenings):
        await _play(context, event, random.Random(number), to_the_end=event != evenings[-1])


async def _play(context: RouteContext, event: str, luck: random.Random, to_the_end: bool) -> None:
    while not (state := (await context.backend.histories.current(event)).of(TOURNAMENT)).closed:
        command: Command = Start(len(state.rounds) + 1) if next_format(state) else Close()
        if state.playing and not to_the_end:
            return
        for fixture in state.unfinished[:1]:
            totals = luck.sample([luck.randint(100, 125), luck.randint(10, 95)], 2)
            command = GiveResult(round=fixture.round, table=fixture.number, totals=tuple(totals), author=AUTHOR)
        await send(context, event, DIRECTOR, command, None)
