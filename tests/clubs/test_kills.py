"""A season on the full stack, while one service after another is killed."""

import asyncio
from itertools import cycle
from types import SimpleNamespace

import httpx
import pytest

from infra.services import Services
from meldhall.audit import verify
from tests.clubs.secretary import Secretary

pytestmark = [pytest.mark.soak, pytest.mark.timeout(600)]

OPERATOR = "the-operators-token"
KILLS = 9


class Persistent(httpx.AsyncHTTPTransport):
    """Sends the same request again for as long as its outcome is unknown, as the pages do."""

    async def handle_async_request(self, request):
        while True:
            try:
                answer = await super().handle_async_request(request)
                await answer.aread()
                if answer.status_code != 503:
                    return answer
            except httpx.TransportError:
                pass
            await asyncio.sleep(0.1)


async def test_every_event_is_counted_once(tmp_path, database_url, broker_url):
    settings = {"MELDHALL_OPERATOR_TOKEN": OPERATOR, "MELDHALL_RATE_LIMITS": "off"}
    with Services(tmp_path / "home", database_url, broker_url, settings=settings, logs=tmp_path) as services:

        async def kill():
            for kind, _ in zip(cycle(("registrar", "gateway", "director")), range(KILLS)):
                await asyncio.sleep(0.4)
                [service] = services[kind]
                service.kill()
                service.start()
                await asyncio.to_thread(service.wait_until, service.ready)

        async with httpx.AsyncClient(
            base_url=services.url, transport=Persistent(), trust_env=False, timeout=30
        ) as http:
            club = await Secretary.found(SimpleNamespace(http=http, operator=OPERATOR))
            season, evenings, killing = await club.season(), 0, asyncio.create_task(kill())
            while not killing.done():
                await club.evening(season, ["Ann", "Bo"])
                evenings += 1
            await killing
            await club.post(f"seasons/{season}/end")
            assert await club.table(season) == [(1, "Ann", 2 * evenings), (2, "Bo", evenings)]
            assert verify(await club.log(season), proof=await club.proof(season)).verdict == "verified"
