"""A monitor holds the keys of accounts' seats against their profiles, and passes over leaves that have no log."""

import secrets

import pytest
from msgspec.structs import replace

from meldhall.account.state import AccountKey
from meldhall.log.seat_keys import hand_over_message, move_message
from meldhall.log.signatures import SigningKey
from meldhall.stream.refusal import Refusal
from tests.ledger.scenes import BOT, club, command
from tests.players.people import Person, leaf_of, resign, seated
from tests.ratings.leaves import enter, strike


@pytest.fixture
async def hall(tmp_path):
    async with club(tmp_path) as hall:
        yield hall


@pytest.fixture
def monitor(hall, tmp_path):
    return lambda expect: command("monitor", hall.url, "--once", "--logs", "--state", tmp_path / "copy", expect=expect)


def new_key():
    return SigningKey(secrets.token_bytes(32))


async def play(hall, person, key, next_key=None):
    """They sit with `key` and resign, perhaps handing the seat on as they do."""
    created = await hall.create("gin", ["Seat", BOT])
    table = created["id"]
    token = await person.sit(table, created["seats"][0]["invitation"], key=key.key)
    await hall.until(table, lambda view: view["hand_number"])
    [sat] = [each for each in await hall.log(table) if each["type"] == "sat" and each["data"]["seat"] == 0]
    sig = (next_key or key).sign_bytes(move_message(table, 0, sat["seq"], sat["hash"], "resign"))
    move = {"after": sat["seq"], "move": "resign", "sig": sig}
    if next_key:
        move["rekey"] = {"key": next_key.key, "sig": key.sign_bytes(hand_over_message(table, 0, 0, next_key.key))}
    await person.post(f"/v1/tables/{table}/moves", move, token)
    await leaf_of(hall, table)
    return table


async def test_past_keys_hand_overs_a_closed_account_and_leaves_without_a_log_are_no_finding(hall, monitor):
    ann, bo = await Person.sign_up(hall.http, "Ann", signs=True), await Person.sign_up(hall.http, "Bo")
    await play(hall, ann, ann.key, next_key=new_key())
    await play(hall, bo, new_key())
    unlisted, tokens = await seated(hall, [ann, bo], unlisted=True)
    await resign(hall, unlisted, tokens[0])
    await leaf_of(hall, unlisted)
    login = secrets.token_hex(32)
    session = await ann.post("/v1/account/secret", {"login": ann.login, "new_login": login, "key": new_key().key})
    await ann.post("/v1/account/close", {"login": login}, session["token"])
    await enter(hall.context.backend.store, [strike(bo.id)])
    assert "The logs of 4 leaves were checked" in await monitor(0)
    followed = (await command("follow", hall.url, "--once")).splitlines()
    assert ['"unlisted"' in followed[2], '"struck"' in followed[3], unlisted in "".join(followed)] == [
        True,
        True,
        False,
    ]


async def test_a_key_that_the_account_never_had_is_a_finding(hall, monitor, monkeypatch):
    ann, key = await Person.sign_up(hall.http, "Ann"), new_key()
    table = await play(hall, ann, key)
    await ann.post("/v1/account/key", {"login": ann.login, "key": new_key().key})
    finding = f"Leaf 0: seat 0 of {table} signed with {key.key}, which is not among the keys of its account {ann.id}"
    assert f"{finding}. The server says that the account had none then" in await monitor(2)

    accounts = hall.context.backend.accounts
    true = await accounts.find(ann.id)

    async def with_an_older_key(handle):
        return replace(true, keys=(AccountKey(true.key, true.created_at),))

    async def withheld(handle):
        raise Refusal("unknown_player", "There is no player with that handle")

    monkeypatch.setattr(accounts, "find", with_an_older_key)
    assert f"{finding}\n" in await monitor(1)
    monkeypatch.setattr(accounts, "find", withheld)
    assert f"belongs to {ann.id}, whose keys the server does not give" in await monitor(1)
