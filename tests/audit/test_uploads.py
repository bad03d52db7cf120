"""What `POST /v1/replays` says of a file."""

import gzip
import io
from random import Random

import pytest
import pytest_asyncio

from meldhall.files.unpacking import CannotUnpack, unpacked
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.limits import RateLimit
from tests.audit import games
from tests.audit.files import MID_HAND, PACKINGS, RECORD, WRONG, receipts
from tests.audit.forgery import as_file, public_key
from tests.director.test_command_events import corrected_after_pairing, log_of
from tests.hall import open_hall
from tests.table.felt import Felt

with_hall = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def hall(tmp_path_factory):
    async with open_hall(tmp_path_factory.mktemp("uploads"), limits=Limits(upload=200_000)) as hall:
        yield hall


async def upload(hall, content):
    return (await hall.http.post("/v1/replays", content=content)).json()


@with_hall
async def test_a_packed_file_replays_as_the_plain_one_does(hall):
    for content in (as_file(games.short()), RECORD):
        plain = await upload(hall, content)
        assert plain["steps"]
        for pack in PACKINGS.values():
            assert await upload(hall, pack(content)) == plain


@with_hall
async def test_a_wrong_file_is_named(hall):
    for make, words in WRONG.values():
        problem = await upload(hall, make())
        assert (problem["status"], problem["code"]) == (400, "bad_log" if make()[:1] == b"{" else "bad_record")
        assert words in problem["detail"]
    problem = await upload(hall, as_file(receipts()))
    assert (problem["code"], problem["detail"][:26]) == ("bad_log", "This is a file of receipts")


@with_hall
async def test_a_compressed_file_is_limited_and_charged_by_what_it_holds(hall, monkeypatch):
    problem = await upload(hall, gzip.compress(RECORD.ljust(200_001)))
    assert (problem["status"], "at most 200,000 bytes" in problem["detail"]) == (413, True)
    monkeypatch.setattr(
        hall.context.client_limits, "audited", RateLimit("too_many_audits", "lines", 10_000, 60, now=lambda: 0)
    )
    long = gzip.compress(RECORD + b"\n" * 5_000)
    assert [(await upload(hall, long)).get("status") for _ in range(2)] == [None, 429]


@with_hall
async def test_the_answer_says_whose_key_signed_and_what_the_log_lacks(hall):
    table, _ = await hall.seated("gin")
    await hall.until(table, lambda view: view["stage"] == "move")
    own = (await upload(hall, as_file(await hall.log(table))))["file"]
    assert (own["kind"], own["keys"], own["own_key"]) == ("log", [hall.context.key], True)
    assert "The hand in play is left out" in own["warnings"][0]
    other = (await upload(hall, as_file(games.short())))["file"]
    assert (other["keys"], other["own_key"], other["warnings"]) == ([public_key()], False, [])
    for cut in (as_file(games.short())[:-30], as_file(games.short()) + b'{"stream":"t-ne'):
        assert "cut short" in (await upload(hall, cut))["file"]["warnings"][0]


@with_hall
async def test_a_record_shows_the_hand_in_play_and_a_log_with_its_secrets_does_not(hall):
    typed = await upload(hall, MID_HAND.encode())
    assert typed["steps"][-1]["view"]["exposed"]["hands"][1][:2] == ["6c", "7c"]
    logged = await upload(hall, as_file(games.exported(Felt().dealt(), all_secrets=True)))
    assert logged["steps"][-1]["view"]["exposed"] is None


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_damaged_packing_is_read_or_refused_and_never_crashes(packing):
    packed, random, refused = PACKINGS[packing](RECORD), Random(1), 0
    for _ in range(1_000):
        damaged = bytearray(packed)
        for _ in range(random.randint(1, 4)):
            damaged[random.randrange(len(damaged))] = random.choice([0, 0xD8, 0xFF, random.randrange(256)])
        try:
            assert len(unpacked(io.BytesIO(damaged), 1_000).file.read()) <= 1_000
        except CannotUnpack:
            refused += 1
    assert refused


@with_hall
async def test_a_table_of_a_tournaments_log_ends_with_the_directors_correction(hall):
    replay = await upload(hall, log_of(corrected_after_pairing()))
    assert [each["ending"]["how"] for each in replay["tables"]] == ["corrected", "forfeited"]
    assert replay["steps"][-1]["view"]["ending"] == replay["table"]["ending"] == replay["tables"][0]["ending"]
