"""What a packed match of gin takes in each store, what opening one costs, and what packing does to play."""

from statistics import mean
from time import monotonic, sleep

from meldhall.reading.packing import pack_stream
from meldhall.throttle.cpu_share import CpuShare
from tests.bench.sheet import line, repeated
from tests.cli.installations import in_store
from tests.cli.running import meldhall

MATCHES = 300
SIGNED_MATCHES = 150
SIGNATURE = 64  # bytes
TABLES, THINK = 500, 0.5  # about 1,000 moves a second, so that a move's time is not all spent in a queue
PACE = {"bot": 0, "hand": 0}
BOT = {"name": "Bot", "bot": "greedy"}  # its matches are short, so each move bears more of what a match costs

_POSTGRES = (
    "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class "
    "WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
)
_ALL = {"embedded": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", "full": _POSTGRES}
# Without what new moves will use again: SQLite's free pages, and in Postgres the two tables that every move writes to.
_KEPT = {
    "embedded": "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
    "full": f"{_POSTGRES} AND relname NOT IN ('events', 'heads')",
}
_FINISHED = "SELECT stream, seq FROM heads WHERE stream IN (SELECT stream FROM leaves) ORDER BY stream"
_MOVES = """SELECT count(*) FROM events WHERE entry LIKE '%"by":"referee"%' AND command IS NOT NULL"""
_PACKED = "SELECT count(*) FROM packed_streams"


def _rows(stack, query):
    return in_store(stack, lambda store: store.ledger._sql.fetch(query))


def _number(stack, query):
    return _rows(stack, query)[0][0]


def _command(stack, *arguments):
    location = stack.store_location
    where = (
        {"database_url": location, "home": stack.services.env["MELDHALL_HOME"]}
        if stack.services
        else {"home": location.parent}
    )
    meldhall(*arguments, **where).check_returncode()


def _play(stack, signed):
    if signed:
        stack.load(tables=SIGNED_MATCHES, signed=True, whole=True)
    else:
        with stack.http() as http:
            for _ in range(MATCHES):
                http.post(
                    "/v1/tables", json={"rules": "gin", "seats": [BOT, BOT | {"name": "Bo"}], "pace": PACE}
                ).raise_for_status()
    while len(_rows(stack, _FINISHED)) < (SIGNED_MATCHES if signed else MATCHES):
        sleep(1)


def _sizes(name, start, signed, backup=None):
    with start() as stack:
        empty = {query: _number(stack, query) for query in (_ALL[name], _KEPT[name])}
        _play(stack, signed)
        moves = _number(stack, _MOVES)

        def a_move(query):
            return (_number(stack, query) - empty[query]) / moves

        if backup:
            _command(stack, "backup", backup)
        players = "signing players" if signed else "house bots"
        line(f"{name}, {moves:,} moves of {players}, a move", a_move(_ALL[name]), "bytes")
        began = monotonic()
        _command(stack, "pack", "--older-than", "0")
        line("  meldhall pack, moves", moves / (monotonic() - began), "/s")
        besides, signature = (", besides its signature", SIGNATURE) if signed else ("", 0)
        line(f"  packed, without the space to use again{besides}", a_move(_KEPT[name]) - signature, "bytes", most=60)
        _command(stack, "pack", "--shrink")
        line(f"  packed and shrunk, with everything{besides}", a_move(_ALL[name]) - signature, "bytes", most=60)


def _replays(rig, start, backup):
    """Every other match is packed. Each is opened once, by a gateway that has just started and has none in memory."""
    with start(backup=backup) as stack:
        tables = _rows(stack, _FINISHED)

        async def pack_half(store):
            for stream, _ in tables[::2]:
                assert await pack_stream(store, stream, CpuShare())

        in_store(stack, pack_half)

        def once():
            stack.restart()
            spent = []
            with stack.http() as http:
                for stream, _ in tables:
                    began = monotonic()
                    http.get(f"/v1/tables/{stream}/replay").raise_for_status()
                    spent.append(monotonic() - began)
            # The first ten warm the gateway up.
            packed, plain = (sum(spent[n::2]) / sum(seq for _, seq in tables[n::2]) for n in (10, 11))
            return {"ratio": packed / plain, "ms": mean(spent[10::2]) * 1000}

        return repeated(rig, once)


def _beside_play(rig, start, backup):
    """The machine's speed drifts, so the ratio is to a run without packing just before and one just after."""

    def load(pack_after):
        with start(backup=backup, pack_after=pack_after) as stack:
            began = monotonic()
            found = stack.load(seconds=rig.seconds, tables=TABLES, think=THINK)
            packed = _number(stack, _PACKED)
            assert pack_after == "off" or 0 < packed < MATCHES, "the packing did not last as long as the load"
            return found | {"packed": packed / (monotonic() - began)}

    before, packing, after = map(load, ("off", "0", "off"))
    usual = mean((before["p99"], after["p99"]))
    return {"usual": usual, "packing": packing["p99"], "ratio": packing["p99"] / usual, "packed": packing["packed"]}


def run(rig):
    backup = rig.home() / "matches.backup"
    for name, start in [("embedded", rig.embedded), ("full", rig.full_stack)]:
        _sizes(name, start, signed=False, backup=backup)
        _sizes(name, start, signed=True)
        found = _replays(rig, start, backup)
        line(f"{name}, opening a packed match's replay", found["ms"], "ms")
        line("  against an unpacked one's", found["ratio"], "×", most=1.5)
        found = repeated(rig, lambda start=start: _beside_play(rig, start, backup))
        line(f"{name}, p99 of a move at {TABLES} tables", found["usual"], "ms")
        line(f"  while {found['packed']:.0f} matches a second are packed", found["packing"], "ms")
        line("  against that", found["ratio"], "×", most=1.2)
