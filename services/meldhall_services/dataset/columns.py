"""The columns of the dataset's three folders. `docs/dataset.md` explains each."""

import pyarrow as pa

FORMAT = 1  # raise it with any change of columns, since all the files of a folder must have the same

_TEXT, _NUMBER, _TIME = pa.string(), pa.int32(), pa.timestamp("ms", "UTC")
_CARDS = pa.list_(_TEXT)

_SEAT_IN_MATCH = {
    "seat": _NUMBER,
    "name": _TEXT,
    "account": _TEXT,
    "bot": _TEXT,
    "total": pa.int64(),
    "place": _NUMBER,
    "won": pa.bool_(),
    "exit": _TEXT,
}
_MATCH = {
    "table_id": _TEXT,
    "rules": _TEXT,
    "rules_version": _NUMBER,
    "options": _TEXT,
    "tournament": _TEXT,
    "rated": pa.bool_(),
    "opened_at": _TIME,
    "ended_at": _TIME,
    "ending": _TEXT,
    "hands": _NUMBER,
    "seats": pa.list_(pa.struct(_SEAT_IN_MATCH)),
    "leaf": pa.int64(),
    "hash": _TEXT,
}
_SEAT_IN_HAND = {
    "seat": _NUMBER,
    "dealt": _CARDS,
    "melds": pa.list_(_CARDS),
    "deadwood": _CARDS,
    "count": _NUMBER,
    "points": pa.int64(),
    "total": pa.int64(),
}
_HAND = {
    "table_id": _TEXT,
    "rules": _TEXT,
    "hand": _NUMBER,
    "dealer": _NUMBER,
    "upcard": _TEXT,
    "wild": _TEXT,
    "house": _CARDS,
    "stock": _CARDS,
    "dealt_at": _TIME,
    "scored_at": _TIME,
    "outcome": _TEXT,
    "winner": _NUMBER,
    "seats": pa.list_(pa.struct(_SEAT_IN_HAND)),
}
_MOVE = {
    "table_id": _TEXT,
    "rules": _TEXT,
    "hand": _NUMBER,
    "seq": _NUMBER,
    "seat": _NUMBER,
    "played_at": _TIME,
    "type": _TEXT,
    "move": _TEXT,
    "card": _TEXT,
    "took": _CARDS,
    "held": _CARDS,
    "pile_top": _TEXT,
    "stock_size": _NUMBER,
    "timed_out": pa.bool_(),
    "signed": pa.bool_(),
}

SCHEMAS = {"matches": pa.schema(_MATCH), "hands": pa.schema(_HAND), "moves": pa.schema(_MOVE)}
