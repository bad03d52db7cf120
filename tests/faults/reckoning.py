"""After a fault run: comparing the server's logs with all that the crowd sent and was told."""

from collections import Counter, defaultdict

import httpx
from msgspec import json

from meldhall.audit import verify
from meldhall.catalogue.stream_types import empty_history
from meldhall.log.entry import read_entry
from meldhall.rules import parse_move
from meldhall.rules.plays import Play
from meldhall.table.stream_type import TABLE


def reckon(url, crowd):
    """Checks every invariant, and returns how many entries there are of each type, and how many `moves`."""
    tally, hashes = Counter(), {}
    with httpx.Client(base_url=url, trust_env=False, verify=False, timeout=60) as http:
        key = http.get("/v1/key").json()["key"]
        for cup in crowd.tournaments:
            log = http.get(f"/v1/tournaments/{cup}/log").raise_for_status().content
            streams = defaultdict(list)
            for line in log.splitlines():
                entry = read_entry(line)
                streams[entry.stream].append((entry, json.decode(line).get("secret")))
                tally[entry.type] += 1
            assert not tally["timed_out"], [e for s in streams.values() for e, _ in s if e.type == "timed_out"]
            report = verify(log, keys=[key])
            assert report.verdict == "verified", (report.failure, report.gaps, report.flags)
            for stream, entries in streams.items():
                hashes[stream] = [entry.hash for entry, _ in entries]
                if stream != cup:
                    tally["moves"] += _moves_are_as_sent(stream, entries, crowd)
    assert crowd.refused == []
    assert [stream for stream, seen in crowd.seen if seen != hashes[stream]] == []
    assert tally["moves"] == crowd.moves
    return tally


def _moves_are_as_sent(table, entries, crowd):
    """The people's plays in the log are the moves that they sent: each once, in order, where its answer said."""
    sent, history, plays = sorted(crowd.sent[table].items()), empty_history(table), []
    for entry, secret in entries:
        event = TABLE.event(entry)
        if isinstance(event, Play) and not history.state.opened.seats[event.seat].bot:
            plays.append((entry.seq, event, history.state))
        history = history.then(entry, secret, event)
    assert len(plays) == len(sent), f"{len(sent)} moves were sent to {table}, and its log has {len(plays)}"
    for (after, (seat, move)), (seq, event, before) in zip(sent, plays, strict=True):
        assert before.moved <= after < seq == crowd.answered[table].get(after, seq), (table, after, seq)
        assert event == before.match.judge(seat, parse_move(move)), (table, seq, move)
    return len(plays)


def require_clean_logs(processes):
    """An outage is told in plain warnings: never as an error, and never with a traceback."""
    for process in processes:
        lines = process.output().splitlines()
        bad = [line for line in lines if "Traceback" in line or '"level": "error"' in line or "Warning:" in line]
        assert not bad, f"{process.name}: {bad[0]}"
