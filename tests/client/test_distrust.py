"""A bot at a server that cheats."""

import json
import re
import shutil
from urllib.parse import urlsplit

import pytest

from meldhall.client import BrokenLog, Refusal, play
from meldhall_services.runtime.keys import temporary_keys
from tests.client.meddling import GREEDY, Meddler, codes, short_table
from tests.hall import open_hall

pytestmark = pytest.mark.asyncio(loop_scope="module")


def flipped(found):
    return found[1] + (b"0" if found[2] != b"0" else b"1")


@pytest.mark.parametrize(
    ("field", "why"), [(b"sig", "no valid signature"), (b"hash", "does not follow")], ids=["signature", "hash"]
)
async def test_entropy_is_not_revealed_on_a_forged_close_of_seating(hall, folder, field, why):
    table, passed = await short_table(hall), []

    def forge(data):
        passed.append(data)
        return re.sub(rb'("type":"seating_closed".*?"%b":")(.)' % field, flipped, data)

    async with Meddler(hall.url, forge) as relay:
        with pytest.raises(BrokenLog, match=why):
            await play(relay.link(table.invitations[0]), GREEDY, folder=folder)
    entropy = json.loads((folder / f"{table.id}.0.json").read_text())["entropy"]
    assert entropy.encode() not in b"".join(passed)


async def test_entropy_is_not_revealed_if_the_log_holds_another_commitment(hall, folder):
    seats, passed = ["Ann", {"name": "Bot", "bot": "greedy"}], []
    created = await hall.create("vegas", seats, options={"max_hands": 1}, waits={"reveal": 1})

    def swap(data):
        passed.append(data)
        return re.sub(rb'(?<!"data":)(\{"commitment":")(.)', flipped, data)

    async with Meddler(hall.url, swap) as relay:
        report = await play(relay.link(created["seats"][0]["link"]), GREEDY, folder=folder)
    assert b"/reveal" not in b"".join(passed)
    assert codes(report.notices) == ["entropy_left_out"]


async def test_the_receipt_is_on_disk_before_the_entropy_leaves(hall, folder):
    table, kept = await short_table(hall), []

    def look(data):
        if b"/reveal" in data:
            kept.append((folder / f"{table.id}.0.receipts.jsonl").read_text())
        return data

    async with Meddler(hall.url, look) as relay:
        await play(relay.link(table.invitations[0]), GREEDY, folder=folder)
    assert '"type":"seating_closed"' in kept[0]


async def test_a_server_that_has_taken_back_its_history_is_caught_by_the_receipts(tmp_path, folder):
    keys, home, copy = temporary_keys(), tmp_path / "home", tmp_path / "copy"
    home.mkdir()
    async with open_hall(home, keys=keys) as hall:
        table, port = await short_table(hall), urlsplit(hall.url).port
    shutil.copytree(home, copy)
    async with open_hall(home, keys=keys, port=port):
        await play(table.invitations[0], GREEDY, folder=folder)
    async with open_hall(copy, keys=keys, port=port):
        with pytest.raises(BrokenLog, match="is gone from the log"):
            await play(table.invitations[0], GREEDY, folder=folder)


async def test_another_server_that_names_the_same_table_is_not_sent_the_token(hall, folder):
    table, passed = await short_table(hall), []
    await play(table.invitations[0], GREEDY, folder=folder)
    async with Meddler(hall.url, passed.append) as relay:
        with pytest.raises(Refusal) as refused:
            await play(relay.link(table.invitations[0]), GREEDY, folder=folder)
    assert (refused.value.code, passed) == ("other_server", [])
