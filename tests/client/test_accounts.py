"""Accounts, seeks, challenges and profiles through the client."""

import asyncio
import itertools
import json
from hashlib import sha256

import pytest

from meldhall import client
from meldhall.client import AccountSecret, Clock, HouseBot, Refusal, create_table, play, seek
from meldhall.log.signatures import SigningKey
from tests.client.meddling import GREEDY, Meddler, Ponderer, short_table, verdict
from tests.hall import eventually
from tests.players.people import waiting

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.usefixtures("quick_matching")]

NUMBERS = itertools.count(2)
TYPED = "0123-4567-89ab-cdef-ghjk-mnpq-rstv"


def resign(turn):
    return "resign"


async def sign_up(hall, start="Ann", **more):
    return await client.sign_up(hall.url, f"{start} {next(NUMBERS)}", AccountSecret.draw(), **more)


async def refused(work):
    with pytest.raises(Refusal) as caught:
        await work
    return caught.value.code


async def test_a_secret_gives_what_the_manual_says_however_it_is_typed_and_is_never_printed():
    def derived(label):
        return sha256(json.dumps([f"meldhall/1/{label}", TYPED.replace("-", "")], separators=(",", ":")).encode())

    for typed in TYPED, "\ufeffOI23 4567 89AB\u2013CDEF ghjk\u00a0mnpq rstv\r\n":
        secret = AccountSecret.read(typed)
        assert (secret.text, secret.login) == (TYPED, derived("login").hexdigest())
        assert secret.key == SigningKey(derived("signing-key").digest()).key
    assert "4567" not in f"{secret} {secret!r}"
    for typed, said in (TYPED[:-1], "this has 27"), (TYPED[:-1] + "u", "no “u”"), (TYPED + "\x1b", "no U\\+001B"):
        with pytest.raises(Refusal, match=said):
            AccountSecret.read(typed)


async def test_an_account_is_its_secrets_alone_and_the_secret_is_never_sent(hall):
    secret, passed = AccountSecret.draw(), []
    async with Meddler(hall.url, lambda data: passed.append(data) or data) as relay:
        ann = await client.sign_up(relay.url, "Änn O'Neil", secret)
        assert (await client.sign_up(relay.url, "Änn O'Neil", secret)).id == ann.id
        assert await refused(client.sign_up(relay.url, "änn o'neil", AccountSecret.draw())) == "handle_taken"
        assert await refused(client.sign_in(relay.url, ann.handle, AccountSecret.draw())) == "wrong_login"
        laptop = await client.sign_in(relay.url, "ÄNN O'NEIL", secret)
        await ann.sign_out()
        assert (await refused(ann.holdings()), (await laptop.holdings()).tables) == ("signed_out", ())
        await laptop.close()
    profile = await client.read_profile(hall.url, ann.handle)
    assert (profile.closed, [each.key for each in profile.keys]) == (True, [secret.key])
    traffic = b"".join(passed).decode()
    assert (secret.login in traffic, secret.text[:9].replace("-", "") in traffic.replace("-", "")) == (True, False)


async def test_two_seek_a_rated_game_find_it_on_their_profiles_and_play_again(hall, folder):
    ann, bo = await sign_up(hall), await sign_up(hall, "Bo")

    async def both(find):
        async def one(account, strategy):
            return await play(await find(account), strategy, account=account, folder=folder)

        return await asyncio.gather(one(ann, GREEDY), one(bo, resign))

    reports = await both(lambda account: seek(hall.url, "gin", account=account, rated=True))
    table = reports[0].tables[0].id
    assert ([each.notices for each in reports], await verdict(hall, f"tables/{table}", *reports)) == (
        [(), ()],
        "verified",
    )
    link = f"{hall.url}/tables/{table}"
    await client.send_phrase(link, "good_game", account=bo)
    again = await both(lambda account: client.rematch(link, account=account, rated=True))

    async def rated_twice():
        profile = await client.read_profile(hall.url, ann.handle)
        return "gin" in profile.ratings and profile.ratings["gin"].games == 2 and profile

    profile = await eventually(rated_twice)
    assert [(each.handle, each.wins) for each in profile.opponents] == [(bo.handle, 2)]
    assert profile.history["gin"][0].rating == 1533
    assert [game.id async for game in client.read_games(hall.url, bo.id)] == [again[0].tables[0].id, table]
    assert await client.read_leaderboard(hall.url, "gin") == ()


async def test_a_seek_that_is_cancelled_leaves_the_lobby_and_a_lone_one_gets_a_house_bot(hall, folder):
    seeking = asyncio.create_task(seek(hall.url, "basic", name="Guest"))
    assert await eventually(lambda: waiting(hall)) == ["Guest"]
    seeking.cancel()
    await asyncio.gather(seeking, return_exceptions=True)
    assert await waiting(hall) == []
    link = await seek(hall.url, "basic", name="Guest", house_bot_after=0, house_bot="greedy")
    [view] = (await play(link, resign, folder=folder)).tables
    assert {seat.bot for seat in view.seats} == {None, "greedy"}


async def test_a_challenge_is_accepted_or_declined(hall):
    ann, bo = await sign_up(hall), await sign_up(hall, "Bo")

    async def challenges():
        return (await bo.holdings()).challenges

    asking = asyncio.create_task(client.challenge(ann, bo.handle, "gin"))
    await bo.decline(*await eventually(challenges))
    assert await refused(asking) == "declined"
    asking = asyncio.create_task(client.challenge(ann, bo.handle, "500", clock=Clock(30, 0)))
    [seen] = await eventually(challenges)
    assert (seen.name, seen.rules, seen.clock) == (ann.handle, "500", Clock(30, 0))
    links = await client.accept(bo, seen), await asking
    assert len(set(links)) == 2
    assert len({link.partition("#")[0] for link in links}) == 1
    await bo.block(ann.handle)
    assert await bo.blocked() == (ann.handle,)


async def test_a_seat_goes_on_at_another_device_with_a_new_secret_though_that_answer_was_lost(hall, tmp_path):
    ann, thinking, new = await sign_up(hall), Ponderer(), AccountSecret.draw()
    table = await short_table(hall)
    first = asyncio.create_task(play(table.invitations[0], thinking, account=ann, folder=tmp_path / "first"))
    await thinking.thinking()
    replacing, lost = [], []

    def lose_its_answer(data):
        if data.startswith(b"POST /v1/account/secret"):
            replacing.append(data)
        elif replacing and not lost and data.startswith(b"HTTP/"):
            lost.append(data)
            raise ConnectionResetError
        return data

    async with Meddler(hall.url, lose_its_answer) as relay:
        laptop = await client.sign_in(relay.url, ann.handle, ann.secret)
        await laptop.replace_secret(new)
    thinking.go_on.set()
    assert (await refused(first), len(lost)) == ("signed_out", 1)
    laptop = await client.sign_in(hall.url, ann.handle, new)
    assert [each.id for each in (await laptop.holdings()).tables] == [table.id]
    report = await play(table.link, GREEDY, account=laptop, folder=tmp_path / "second")
    assert await verdict(hall, f"tables/{table.id}", report) == "verified"
    assert [each.message.partition(" at ")[0] for each in report.notices] == ["Another device sat"]
    assert [entry["data"]["rekey"]["key"] for entry in await hall.log(table.id) if "rekey" in entry["data"]] == [
        new.key
    ]


async def test_another_device_with_the_same_secret_finds_the_seats_entropy(hall, tmp_path):
    ann, table = await sign_up(hall), await short_table(hall, seats=["Ann", "Bo"])
    phone = asyncio.create_task(play(table.invitations[0], GREEDY, account=ann, folder=tmp_path / "phone"))
    await hall.until(table.id, lambda view: view["seats"][0]["sat"])
    phone.cancel()
    await asyncio.gather(phone, return_exceptions=True)
    laptop = await client.sign_in(hall.url, ann.handle, ann.secret)
    report, _ = await asyncio.gather(
        play(table.link, GREEDY, account=laptop, folder=tmp_path / "laptop"),
        play(table.invitations[1], GREEDY, folder=tmp_path / "bo"),
    )
    assert (report.notices, report.tables[0].seats[0].entropy) == ((), "revealed")


async def test_an_accounts_token_goes_to_no_other_server_and_opens_no_others_seat(hall, folder):
    ann, passed = await sign_up(hall), []
    table = await create_table(hall.url, "gin", ["Seat", HouseBot("greedy")], unlisted=True)
    async with Meddler(hall.url, lambda data: passed.append(data) or data) as relay:
        assert (
            await refused(play(relay.link(table.invitations[0]), GREEDY, account=ann, folder=folder)) == "other_server"
        )
        assert await refused(seek(relay.url, "gin", account=ann)) == "other_server"
    assert (passed, await refused(play(table.link, GREEDY, account=ann, folder=folder))) == ([], "no_seat")


@pytest.mark.parametrize("handle", ["", ".", "..", "a/games", "a?b", "a#b", "%2e", "\ud800"], ids=ascii)
async def test_no_handle_leads_to_another_route(hall, handle):
    assert await refused(client.read_profile(hall.url, handle)) == "unknown_player"
