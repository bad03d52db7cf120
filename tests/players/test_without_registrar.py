"""An installation that runs only the six services of the release."""

from meldhall.worker import caller
from meldhall_services.runtime.keys import temporary_keys
from tests.hall import as_bearer, eventually, open_hall
from tests.players.people import Person, refusal, resign
from tests.release.deployment import SIX_SERVICES


async def test_only_the_registrars_own_work_waits_for_it_and_is_told_so(tmp_path, monkeypatch):
    keys = temporary_keys()
    async with open_hall(tmp_path, keys=keys) as hall:
        ann = await Person.sign_up(hall.http, "Ann")
    async with open_hall(tmp_path, keys=keys, roles=SIX_SERVICES[1:]) as hall:
        ann = await Person(hall.http, ann.handle, ann.id, login=ann.login).other_device()
        with monkeypatch.context() as patch:
            patch.setattr(caller, "PATIENCE", 0.01)
            patch.setattr(caller, "RESEND_AFTER", 0.01)
            for path, body, token in (
                ("/v1/players", {"handle": "Bo", "login": ann.login}, None),
                ("/v1/account/sign-out", {}, ann.token),
                ("/v1/reports", {"name": "Bo", "category": "other"}, None),
                ("/v1/moderation/acts", {"act": "mask", "subject": "Bo", "reason": "Rude"}, hall.operator),
            ):
                answer = await hall.http.post(path, json=body, headers=as_bearer(token))
                assert (*refusal(answer), "Retry-After" in answer.headers) == (503, "unavailable", True)
                assert "The registrar did not answer" in answer.json()["detail"]
        seek = await ann.seek(rated=True)
        await ann.post(f"/v1/seeks/{seek.id}/bot", {"bot": "greedy"}, seek.token)
        table, token = await seek.sit()
        await hall.until(table, lambda view: view["hand_number"])
        await resign(hall, table, token)

        async def ratings():
            return (await ann.get("/v1/players/Ann"))["ratings"]

        assert (await eventually(ratings))["gin"]["losses"] == 1
        assert (await hall.http.get("/readyz")).status_code == 200
