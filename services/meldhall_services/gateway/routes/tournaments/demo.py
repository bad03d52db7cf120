"""The demo's tournament: six house bots, three Swiss rounds of one hand each and a final, in about a minute."""

from meldhall.tournament.commands import Enter, Start
from meldhall.tournament.plan import Applicant
from meldhall_services.gateway.route_context import RouteContext, key_or_random
from meldhall_services.gateway.routes.tables.play import PaceRequest
from meldhall_services.gateway.routes.tournaments.access import send
from meldhall_services.gateway.routes.tournaments.create import FirstSettings, TournamentRequest, open_tournament
from meldhall_services.gateway.tokens import DIRECTOR

_REQUEST = TournamentRequest(
    name="House bots' cup",
    format="swiss",
    rules="gin",
    options={"max_hands": 1},
    rounds=3,
    cut=2,
    clock=None,
    pace=PaceRequest(bot=0.2),
    settings=FirstSettings(auto_start=True, auto_close=True, intermission=2),
)
_BOTS = (
    *(Applicant(f"Strong bot {letter}", bot="strong") for letter in "ABC"),
    *(Applicant(f"Greedy bot {letter}", bot="greedy") for letter in "ABC"),
)


async def start_demo_tournament(context: RouteContext) -> str:
    tournament = (await open_tournament(context, _REQUEST, key_or_random(None))).id
    for command in Enter(_BOTS), Start(1):
        await send(context, tournament, DIRECTOR, command, None)
    return tournament
