"""`meldhall dead-letters`: the messages that no worker could handle."""

import msgspec

from meldhall.bus.connect import open_bus
from meldhall.bus.interface import DeadLetter
from meldhall.stream.refusal import Refusal
from meldhall_services.cli.terminal.output import counted, plain

SHOWN = 200  # characters of a message or a reason, unless JSON is asked for


async def run(broker_url: str | None, limit: int, discard: bool, as_json: bool) -> None:
    if not broker_url:
        raise Refusal("bad_setting", "Dead letters are kept on the broker: set MELDHALL_BROKER_URL")
    bus = await open_bus(broker_url)
    try:
        if discard:
            count = await bus.discard_dead_letters()
            print(_json(discarded=count) if as_json else f"Discarded {counted(count, 'dead letter')}")
        else:
            _show(await bus.dead_letters(limit + 1), limit, as_json)
    finally:
        await bus.close()


def _show(letters: list[DeadLetter], limit: int, as_json: bool) -> None:
    for letter in letters[:limit]:
        message = letter.message.decode(errors="backslashreplace")
        if as_json:
            print(_json(queue=letter.queue, reason=letter.reason, message=message))
        else:
            print(f"{_short(letter.queue)}: {_short(letter.reason)}\n  {_short(message)}")
    if not as_json and not letters:
        print("There are no dead letters")
    if not as_json and len(letters) > limit:
        print("There are more: raise --limit to see them")


def _short(text: str) -> str:
    return plain(text[:SHOWN]) + "..." * (len(text) > SHOWN)


def _json(**fields: object) -> str:
    return msgspec.json.encode(fields).decode()
