"""A bot signs its moves, and knows a move that it did not sign."""

import asyncio
import json
import re

import pytest

from meldhall.audit import verify
from meldhall.client import Refusal, play, replace_invitation
from meldhall.client.own_key import OwnKey
from meldhall.client.saved import SavedSeat
from meldhall.client.seat_checks import SeatChecks
from meldhall.log.entry import read_entry
from meldhall.log.shuffle import seat_commitment
from tests.audit.forged_moves import FORGERIES, NEEDING_RULES
from tests.audit.forgery import as_file
from tests.audit.signed_games import HONEST
from tests.client.meddling import GREEDY, Meddler, codes, short_table
from tests.client.test_tournaments import Contest
from tests.hall import as_bearer
from tests.table.signed_felt import Device

pytestmark = pytest.mark.asyncio(loop_scope="module")

BROWSER, SHARED = Device("browser"), Device("shared")
ENTROPY = "ab" * 32


async def audited(hall, path):
    report = verify((await hall.http.get(f"/v1/{path}/log")).content)
    assert report.verdict in ("verified", "flagged")
    return report


async def signers(hall, table):
    """Of seat 0, whose every move must be signed: each key's origin, and whether it signed anything."""
    [stream] = (await audited(hall, f"tables/{table}")).streams
    assert stream.unsigned_moves[0] == 0
    return [(key.origin, bool(key.entries)) for key in stream.seat_keys if key.seat == 0]


def keyed_part(table):
    return "~".join(["", SHARED.seed.hex(), "0", *(BROWSER.hand_over(table, 0, 0, to).sig for to in (SHARED, None))])


async def sat_in_a_browser(hall, **key):
    table = await short_table(hall)
    body = {"commitment": seat_commitment(table.id, 0, ENTROPY), **key}
    token = (await hall.post(table.id, "sit", table.invitations[0].partition("#")[2], body)).json()["token"]
    return table.id, f"{table.link}#{token}"


async def test_a_restarted_bot_signs_on_with_the_same_key_and_may_resign(hall, folder):
    table, moves = await short_table(hall), iter(["draw"])
    with pytest.raises(RuntimeError):
        await play(table.invitations[0], lambda turn: next(moves), folder=folder)
    assert (await play(table.invitations[0], lambda turn: "resign", folder=folder)).notices == ()
    [stream] = (await audited(hall, f"tables/{table.id}")).streams
    assert [len(key.entries) for key in stream.seat_keys] == [2]


async def test_a_bot_that_takes_a_seat_over_gives_its_key_with_its_first_move(hall, folder):
    table = await short_table(hall, seats=["Ann", "Bo"])
    await hall.post(table.id, "sit", table.invitations[0].partition("#")[2], {"key": BROWSER.key})
    links = await replace_invitation(table, 0), table.invitations[1]
    await asyncio.gather(*(play(link, GREEDY, folder=folder) for link in links))
    assert await signers(hall, table.id) == [("sat", False), ("link_replaced", True)]


async def test_a_link_from_a_browser_brings_the_entropy_and_a_hand_over(hall, folder):
    table, link = await sat_in_a_browser(hall, key=BROWSER.key)
    assert (await play(f"{link}~{ENTROPY}{keyed_part(table)}", GREEDY, folder=folder)).notices == ()
    assert await signers(hall, table) == [("sat", False), ("hand_over", True)]


async def test_a_link_from_a_browser_that_cannot_sign_is_played_unsigned(hall, folder):
    table, link = await sat_in_a_browser(hall)
    assert (await play(f"{link}~{ENTROPY}", GREEDY, folder=folder)).notices == ()
    assert not (await audited(hall, f"tables/{table}")).streams[0].seat_keys


async def test_a_token_without_the_seats_key_is_told_what_it_lacks(hall, folder):
    table, link = await sat_in_a_browser(hall, key=BROWSER.key)
    await hall.post(table, "reveal", link.partition("#")[2], {"entropy": ENTROPY})
    with pytest.raises(Refusal, match="Ask the device that has it for a new link") as refused:
        await play(link, GREEDY, folder=folder)
    assert refused.value.code == "other_key"


@pytest.mark.parametrize("rest", ["abc", ENTROPY + "~12", ENTROPY + keyed_part("t")[:-1], "~" + ENTROPY])
async def test_a_damaged_link_from_a_browser_is_refused(folder, rest):
    with pytest.raises(Refusal, match="cut short or damaged"):
        await play(f"http://127.0.0.1/tables/t#seat.t.0.0.sealed~{rest}", GREEDY, folder=folder)


async def test_a_tournament_is_signed_throughout_with_the_key_that_a_browser_shares(hall, folder):
    contest = Contest(hall)
    ann, bo = await contest.open()
    page, _, link = ann.partition("#")
    token = (await hall.http.post(f"/v1/{contest.path}/claim", headers=as_bearer(link))).json()["token"]
    await contest.direct("/start", {"round": 1})
    await asyncio.gather(*(play(each, GREEDY, folder=folder) for each in (f"{page}#{token}~~{SHARED.seed.hex()}", bo)))
    await contest.until(lambda view: view["status"] == "closed")
    tables = (await audited(hall, contest.path)).streams[1:]
    keys = [
        (table.seats[key.seat].name, key.key == SHARED.key)
        for table in tables
        for key in table.seat_keys
        if key.entries
    ]
    assert sorted(keys) == [("Ann", True)] * 2 + [("Bo", False)] * 2


async def test_a_server_that_knows_no_keys_is_played_unsigned(hall, folder):
    table = await short_table(hall)
    async with Meddler(hall.url, lambda data: re.sub(rb',"key"(?=:"\w{64}"\}$)', b',"new"', data)) as relay:
        report = await play(relay.link(table.invitations[0]), GREEDY, folder=folder)
    assert codes(report.notices) == ["key_left_out"]
    assert (await audited(hall, f"tables/{table.id}")).verdict == "verified"


async def test_entropy_is_not_revealed_if_sat_lacks_the_key(hall, folder):
    seats, passed = ["Ann", {"name": "Bot", "bot": "greedy"}], []
    created = await hall.create("vegas", seats, options={"max_hands": 1}, waits={"reveal": 1})

    def strip(data):
        passed.append(data)
        return re.sub(rb',"key":"\w{64}"(?=\}$)', lambda found: b" " * len(found[0]), data)

    async with Meddler(hall.url, strip) as relay:
        report = await play(relay.link(created["seats"][0]["link"]), GREEDY, folder=folder)
    assert b"/reveal" not in b"".join(passed)
    assert codes(report.notices) == ["key_left_out", "entropy_left_out"]


async def test_a_seat_saved_by_an_older_client_sits_again_as_it_did(hall, folder):
    table, key = await short_table(hall), "7b1f4c52-3f0e-4a5d-9c1b-2d6e8f0a4b3c"
    body = {"commitment": seat_commitment(table.id, 0, ENTROPY)}
    await hall.post(table.id, "sit", table.invitations[0].partition("#")[2], body, **{"Idempotency-Key": key})
    folder.mkdir()
    (folder / f"{table.id}.0.json").write_text(json.dumps({"url": hall.url, "key": key, "entropy": ENTROPY}))
    assert codes((await play(table.invitations[0], GREEDY, folder=folder)).notices) == ["key_left_out"]


def forgeries_told(log, seat):
    notices = []
    checks = SeatChecks("t-felt", seat, SavedSeat("", "", ENTROPY), notices.append, OwnKey("t-felt", seat, "00" * 32))
    for line in as_file(log).splitlines():
        checks.see(read_entry(line))
    return [int(notice.message.split()[1]) for notice in notices if notice.code == "forged_move"]


@pytest.mark.parametrize("name", sorted(FORGERIES.keys() - NEEDING_RULES))
async def test_the_client_of_the_seat_tells_of(name):
    log, seq = FORGERIES[name]()
    assert forgeries_told(log, log[seq - 1]["data"]["seat"]) == [seq]


@pytest.mark.parametrize("game", HONEST, ids=lambda game: game.__name__)
async def test_no_honest_move_is_called_forged(game):
    assert forgeries_told(game(), 0) == forgeries_told(game(), 1) == []
