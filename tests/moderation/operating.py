"""The operator, who uses a gateway by its documented routes."""

from tests.hall import as_bearer

API = "/v1/moderation"


class Operator:
    def __init__(self, hall):
        self._http, self._headers = hall.http, as_bearer(hall.operator)

    async def send(self, act, subject, headers=None, **more):
        body = {"act": act, "subject": subject, "reason": "As the house rules say"} | more
        return await self._http.post(f"{API}/acts", json=body, headers=self._headers | (headers or {}))

    async def act(self, act, subject, **more):
        answer = await self.send(act, subject, **more)
        assert answer.status_code == 201, answer.text
        return answer.json()

    async def mask(self, name):
        """What is shown in its place."""
        return f"Masked {(await self.act('mask', name))['seq']}"

    async def read(self, route, **query):
        return (await self._http.get(f"{API}/{route}", params=query, headers=self._headers)).raise_for_status().json()

    async def case_of(self, name, status="open"):
        cases = (await self.read("reports", status=status, limit=100))["items"]
        return next((each for each in cases if each["subject"]["name"] == name), None)

    async def close(self, report, outcome="settled"):
        body = {"report": report, "outcome": outcome, "reason": "Seen to"}
        return await self._http.post(f"{API}/reports/close", json=body, headers=self._headers)


async def report(hall, category="offensive_name", headers=None, **body):
    return await hall.http.post("/v1/reports", json={"category": category, **body}, headers=headers)
