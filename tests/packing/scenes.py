"""Finished games to pack and erase, and looking into the store that holds them."""

import secrets

from meldhall.log.seat_keys import move_message
from meldhall.log.signatures import SigningKey
from meldhall.store.connect import open_store
from meldhall_services.runtime.settings import Installation
from tests.ledger.scenes import proof
from tests.players.people import Person


def flags(home, database_url=None):
    return ["--home", home, *["--database-url", database_url] * bool(database_url)]


async def rows_of(home, database_url=None):
    """Every stream's rows, and the ids of those that are packed."""
    store = await open_store(Installation(home, database_url).store_location)
    try:
        packed = {stream for (stream,) in await store.ledger._sql.fetch("SELECT stream FROM packed_streams")}
        return await store.read(dict.fromkeys(await store.streams("", 10_000), 0), 100_000), packed
    finally:
        await store.close()


async def short_match(hall, moves=8):
    """Of gin, in which seat 0 signs. Returns its id, and each move's token, request and answer."""
    created, key = await hall.create("gin"), SigningKey(secrets.token_bytes(32))
    table, guest, sent = created["id"], Person(hall.http, "Guest"), []
    tokens = [
        await guest.sit(table, seat["invitation"], **more)
        for seat, more in zip(created["seats"], ({"key": key.key}, {}), strict=True)
    ]
    for number in range(moves + 1):
        view = await hall.turn(table, tokens)
        seat, move = (view["seat"], view["legal"][-1]) if number < moves else (1, "resign")
        body = {"after": view["seq"], "move": move}
        if seat == 0:
            body["sig"] = key.sign_bytes(move_message(table, 0, view["seq"], view["hash"], move))
        answer = await hall.post(table, "moves", tokens[seat], body)
        sent.append((tokens[seat], body, answer.raise_for_status().json()))
    await proof(hall, table)
    return table, sent
