"""The first line of a bundle, which has a player's receipts and the ledger's proof for the log that follows it."""

from typing import Any

import msgspec
from msgspec import Struct

from meldhall.audit.lines import read_json, trimmed
from meldhall.audit.receipts import Receipt, receipts_among
from meldhall.stream.validation_words import reworded
from meldhall.stream.verifier import Fault, Unsupported

VERSION = 1


class Bundle(Struct, frozen=True):
    """`vkey` and `witnesses` are the keys that the server named. Nothing vouches for them."""

    receipts: list[Any] = []
    proof: str | None = None
    vkey: str | None = None
    witnesses: list[str] = []


def read_bundle(line: bytes) -> tuple[Bundle, list[Receipt]]:
    try:
        fields = read_json(trimmed(line))
        if type(version := fields.get("meldhall_bundle")) is not int or version != VERSION:
            raise Unsupported(f"This program knows only bundles of version {VERSION}")
        bundle = msgspec.convert(fields, Bundle)
        return bundle, receipts_among(bundle.receipts)
    except Fault as fault:
        raise Fault("malformed", f"The bundle's first line is damaged. {fault}") from None
    except msgspec.ValidationError as error:
        why = reworded(str(error)[:200], whole="it")
        raise Fault("malformed", f"The bundle's first line is damaged: {why}") from None
