"""The kept folders have all that can be stored. What is added after a release needs a folder of its own."""

import json
from functools import cache
from itertools import chain
from pathlib import Path

import pytest

from meldhall.catalogue.stream_types import KNOWN_FEATURES, STREAM_TYPES
from meldhall.log.entry import read_entry
from meldhall.reading.backup import VERSION, read_header, streams_in
from meldhall.stream.erasure import ERASED
from meldhall.stream.sealing import data_of
from tests.release import make_format, make_format_2

HERE = Path(__file__).parent
BY_FIRST_EVENT = {stream_type.events[0].name(): stream_type for stream_type in STREAM_TYPES}
EVERY_EVENT = {(each.noun, event.name(), event.v) for each in STREAM_TYPES for event in each.events}


def lines_in(folder):
    """Of its logs, and of its backup, which alone has the private streams."""
    for log in folder.glob("*.jsonl*"):
        yield from make_format_2.unzipped(log).splitlines()
    for backup in folder.glob("*.backup"):
        with backup.open("rb") as file:
            for stream in streams_in(file):
                yield from (row.entry for row in chain(stream.packed.rows() if stream.packed else (), stream.rows))


@cache
def entries_under(parent):
    """Each with its type of stream, since two types may have an event of the same name."""
    found, types = [], {}
    for folder in parent.glob("format-*"):
        for entry in map(read_entry, lines_in(folder)):
            if entry.seq == 1:
                types[entry.stream] = BY_FIRST_EVENT[entry.type]
            if entry.type != ERASED:
                found.append((types[entry.stream], entry))
    return found


def events_under(parent):
    return {(stream_type.noun, entry.type, entry.v) for stream_type, entry in entries_under(parent)}


def within(kept, now):
    """Whether `now` says all that was kept. A field may have been added since."""
    if isinstance(kept, dict):
        return isinstance(now, dict) and all(name in now and within(kept[name], now[name]) for name in kept)
    if isinstance(kept, list):
        return isinstance(now, list) and len(kept) == len(now) and all(map(within, kept, now))
    return kept == now


def test_every_event_of_every_type_of_stream_is_kept():
    assert events_under(HERE) == EVERY_EVENT


def test_every_feature_is_required_by_a_kept_stream():
    firsts = [json.loads(bytes(entry.data)) for _, entry in entries_under(HERE) if entry.seq == 1]
    assert {feature for data in firsts for feature in data["requires"]} == set(KNOWN_FEATURES)


def test_todays_version_of_the_backup_is_kept():
    versions = []
    for backup in HERE.glob("format-*/*.backup"):
        with backup.open("rb") as file:
            versions.append(read_header(file).meldhall_backup)
    assert max(versions) == VERSION


def test_no_kept_field_is_lost_in_reading():
    """As one that has a default would be, silently, if it were renamed."""
    for stream_type, entry in entries_under(HERE):
        assert within(json.loads(bytes(entry.data)), json.loads(data_of(stream_type.event(entry)))), entry


@pytest.mark.parametrize("maker", [make_format, make_format_2], ids=["1", "2"])
def test_a_kept_folder_is_never_made_again(maker, tmp_path):
    with pytest.raises(SystemExit, match="there already"):
        maker.make(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.soak
def test_the_makers_still_have_every_event_written(tmp_path):
    make_format.make(tmp_path / "format-1")
    make_format_2.make(tmp_path / "format-2")
    assert events_under(tmp_path) == EVERY_EVENT
