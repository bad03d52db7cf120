"""Mangles honest logs, with and without the key, and holds the audit and the replay to their promises."""

import copy
import io
import json
from contextlib import suppress
from functools import cache
from random import Random

from meldhall.audit import verify
from meldhall.audit.game_file import GameFile, replay_json
from meldhall.rules import GAMES
from meldhall.stream.refusal import Refusal
from meldhall.table import events
from meldhall.table.stream_type import TABLE
from meldhall_services.cli.terminal.drawing import entry_line
from tests.audit import games
from tests.audit.forgery import as_file, entries_of, resigned
from tests.table.felt import Felt

VALUES = (None, True, 0, 1, -1, 2, 7, 2**53 - 1, "", "X", "Ac", "zz", "void", "score", "reshuffle", "ab" * 32, "\0")
SHAPES = ([], [[]], {}, ["Ac"], [["Ac", "Ac", "Ac"]], [0], [0, 0], [1, 0], [["X"], []], [None])
SCRAPS = (b'"', b"\\", b"\\ud800", b"{", b"}", b"[", b",", b"\n", b"\r", b"\xff", b"\0", b"-", b"1e9", b"null", b" ")


@cache
def honest_logs():
    ruled = Felt("indian", ("Ann", "Bo", "Cy"), clock=events.Clock(10), tournament="cup", waits=events.Waits(5, 5))
    ruled.sit(0), ruled.sit(1), ruled.wait(5), ruled.reveal(0), ruled.wait(5), ruled.outage(20), ruled.wait(10)
    ruled.rule(events.Paused), ruled.rule(events.TimeAdded, seconds=5), ruled.rule(events.Resumed)
    ruled.rule(events.HandVoided), ruled.rule(events.LinkReplaced, seat=0, generation=1), ruled.wait(15)
    in_play = games.exported(ruled)
    ruled.rule(events.LastHandCalled), ruled.rule(events.Forfeited, seat=0)
    logs = [games.match(rules, 1) for rules in GAMES]
    return [*logs, games.short(), games.with_reshuffle(), games.with_timeouts(), in_play, games.exported(ruled)]


def mangled_value(value, random):
    if isinstance(value, dict | list) and value and random.random() < 0.85:
        value = copy.copy(value)
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if random.random() < 0.15:
            del value[key]
        else:
            value[key] = mangled_value(value[key], random)
        return value
    return random.choice(VALUES + SHAPES)


def forged(log, random):
    """Signed anew, so that the fault gets past the chain to the checks behind it."""
    log, index = list(log), random.randrange(len(log))
    entry = log[index]
    match random.randrange(6):
        case 0:
            del log[index]
        case 1:
            borrowed = random.choice(random.choice(honest_logs()))
            log.insert(index, borrowed | {"at": entry["at"]})
        case 2:
            log = [{name: value for name, value in each.items() if name != "secret"} for each in log[: index + 1]]
            log[index] |= {"data": mangled_value(entry["data"], random)}
        case 3 if "secret" in entry:
            log[index] = entry | {"secret": mangled_value(entry["secret"], random)}
        case _:
            log[index] = entry | {"data": mangled_value(entry["data"], random)}
    return resigned(log[: index + random.choice((1, 3, len(log)))])


def scribbled(text, random):
    start = random.randrange(len(text))
    scrap = random.choice((*SCRAPS, b"", bytes([random.randrange(256)])))
    return text[:start] + scrap + text[start + random.choice((0, 1, 1, 5)) :]


def one_round(seed):
    """Returns the verdict."""
    random = Random(seed)
    log = random.choice(honest_logs())
    has_key = random.random() < 0.7
    text = as_file(forged(log, random)) if has_key else scribbled(as_file(log), random)
    report = verify(text)
    assert not report.failure or report.failure.code != "unreplayable", (seed, report.failure)
    if not has_key and report.verdict in ("verified", "flagged"):
        assert entries_of(text.replace(b"\n\r\n", b"\n").replace(b"\n \n", b"\n").strip()) == log, seed
    if report.verdict != "failed" and seed % 4 == 0:
        with suppress(Refusal):
            json.loads(replay_json(text, None, 1, None))
            for checked in GameFile(io.BytesIO(text)).tables():
                names = [player.name for player in checked.history.state.opened.seats]
                for entry, _ in checked.entries:
                    entry_line(entry.seq, TABLE.event(entry), names)
    return report.verdict
