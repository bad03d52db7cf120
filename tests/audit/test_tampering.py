"""Tampering by someone without the key, and faults in the file itself. Each names the first bad entry."""

import pytest

from meldhall.audit import verify
from tests.audit import games
from tests.audit.forgery import as_file, failure_of, find, public_key, rechained, resigned, signed, without

OTHER = bytes(32)


@pytest.fixture
def log():
    return games.match()


def with_line(log, seq, old, new):
    lines = as_file(log).splitlines(keepends=True)
    assert old in lines[seq - 1]
    lines[seq - 1] = lines[seq - 1].replace(old, new, 1)
    return b"".join(lines)


@pytest.mark.parametrize(
    ("field", "value"), [("at", 1), ("type", "passed"), ("v", 2), ("by", "dealer"), ("data", {}), ("hash", "0" * 64)]
)
def test_a_changed_field(log, field, value):
    drew = find(log, "drew")
    drew[field] = value
    assert failure_of(log) == (drew["seq"], "bad_hash")


def test_a_changed_name_with_the_hashes_made_anew(log):
    log[0]["data"]["seats"][0]["name"] = "Eve"
    assert failure_of(rechained(log)) == (1, "bad_signature")


def test_a_changed_unsigned_entry_is_caught_by_the_next_signature(log):
    find(log, "drew")["data"]["note"] = "added"
    assert failure_of(rechained(log)) == (find(log, "hand_scored")["seq"], "bad_signature")


def test_a_dropped_entry(log):
    assert failure_of(without(log, log[9])) == (11, "out_of_order")


def test_a_dropped_start(log):
    assert failure_of(log[1:]) == (2, "out_of_order")


def test_a_repeated_entry(log):
    assert failure_of([*log[:10], *log[9:]]) == (10, "out_of_order")


def test_two_entries_swapped(log):
    log[9], log[10] = log[10], log[9]
    assert failure_of(log) == (11, "out_of_order")


def test_an_entry_of_another_stream(log):
    log[9]["stream"] = "t-other"
    assert failure_of(resigned(log, renumber=False)) == (10, "out_of_order")


def test_two_streams_interleaved(log):
    other = resigned([entry | {"stream": "t-other"} for entry in log[:1]])
    assert failure_of([*log[:5], *other, *log[5:]]) == (6, "out_of_order")


def test_a_stream_twice(log):
    assert failure_of(log + games.short()) == (1, "repeated_stream")


def test_time_running_backwards(log):
    log[9]["at"] -= 1
    assert failure_of(resigned(log)) == (10, "bad_time")


@pytest.mark.parametrize("fields", [["sig"], ["key"], ["key", "sig"]])
def test_a_missing_signature(log, fields):
    for field in fields:
        del log[-1][field]
    assert failure_of(log) == (len(log), "missing_signature")


def test_the_signature_of_another_entry(log):
    log[2]["sig"] = log[1]["sig"]
    assert failure_of(log) == (3, "bad_signature")


def test_a_signature_under_another_key(log):
    log[2]["key"] = public_key(OTHER)
    assert failure_of(log) == (3, "bad_signature")


@pytest.mark.parametrize("fields", [["sig"], ["key"], ["key", "sig"]])
def test_a_signature_on_the_referees_entry(log, fields):
    drew = find(log, "drew")
    drew |= {field: signed(drew)[field] for field in fields}
    assert failure_of(log) == (drew["seq"], "stray_signature")


def test_a_score_passed_off_as_the_referees_to_avoid_its_signature(log):
    log[-1]["by"] = "referee"
    assert failure_of(resigned(log)) == (len(log), "wrong_author")


def test_a_log_signed_anew_with_a_key_that_is_not_trusted(log):
    assert failure_of(resigned(log, OTHER), keys=[public_key()]) == (1, "untrusted_key")
    log[-1] = signed(log[-1], OTHER)
    assert failure_of(log, keys=[public_key()]) == (len(log), "untrusted_key")


@pytest.mark.parametrize("secret", [{"root": "00" * 32}, {}])
@pytest.mark.parametrize("kind", ["opened", "sat", "drew", "hand_scored"])
def test_a_secret_where_none_belongs(log, kind, secret):
    find(log, kind)["secret"] = secret
    assert failure_of(log) == (find(log, kind)["seq"], "stray_secret")


@pytest.mark.parametrize("kind", ["dealt", "reshuffled"])
def test_a_scored_hand_without_its_secret(kind):
    log = games.with_reshuffle()
    del find(log, kind)["secret"]
    assert failure_of(log) == (find(log, kind)["seq"], "missing_secret")


@pytest.mark.parametrize("kind", ["dealt", "reshuffled"])
@pytest.mark.parametrize("change", [{"more": 1}, {"cards": "Ac"}, {"link": "ab"}])
def test_a_secret_of_another_shape(kind, change):
    log = games.with_reshuffle()
    find(log, kind)["secret"] |= change
    assert failure_of(log) == (find(log, kind)["seq"], "bad_data")


@pytest.mark.parametrize("kind", ["dealt", "reshuffled"])
def test_two_cards_swapped_at_the_bottom_of_the_stock(kind):
    log = games.with_reshuffle()
    cards = find(log, kind)["secret"]["cards"]
    cards[-1], cards[-2] = cards[-2], cards[-1]
    assert failure_of(log) == (find(log, kind)["seq"], "bad_shuffle")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(b'{"stream"', b'{"seq":2,"stream"', id="a repeated key"),
        pytest.param(b'"seat":0', b'"seat":1,"seat":0', id="a repeated key in the data"),
        pytest.param(b'"seat":0', b'"\\u0073eat":1,"seat":0', id="a repeated key in disguise"),
        pytest.param(b'{"stream"', b'{"note":1,"stream"', id="an unknown field"),
        pytest.param(b'{"stream"', b'{"secret":null,"stream"', id="a null secret"),
        pytest.param(b'"v":1,', b"", id="a missing field"),
        pytest.param(b'"v":1', b'"v":true', id="true for 1"),
        pytest.param(b'"seat":0', b'"seat":0.0', id="a fraction"),
        pytest.param(b'"seat":0', b'"seat":0e0', id="an exponent"),
        pytest.param(b'"seat":0', b'"seat":NaN', id="not a number"),
        pytest.param(b'"seat":0', b'"seat":9007199254740992', id="2^53"),
        pytest.param(b'"seat":0', b'"seat":-9007199254740992', id="-2^53"),
        pytest.param(b'"seat":0', b'"seat":' + b"9" * 10_000, id="a vast number"),
        pytest.param(b'"seat":0', '"seat":0,"é":1'.encode(), id="a key that is not ASCII"),
        pytest.param(b'"seat":0', b'"seat":0,"a":"\\ud800"', id="half a surrogate pair"),
        pytest.param(b'"sat"', b'"\\ud800"', id="half a surrogate pair in the type"),
        pytest.param(b'"t-felt"', b'"\\ud800"', id="half a surrogate pair in the id"),
        pytest.param(b'"dealer"', b'"\\ud800"', id="half a surrogate pair in the author"),
        pytest.param(b'"seat":0', b'"seat":0,"a":"\xff"', id="not UTF-8"),
        pytest.param(b'"seat":0', b'"seat":0,"a":' + b"[" * 31 + b"]" * 31, id="nested 33 deep"),
        pytest.param(b'"dealer"', b'"house"', id="an unknown author"),
        pytest.param(b'"t-felt"', b'"T-felt"', id="an id with a capital"),
        pytest.param(b'"at":', b'"at":-', id="a time before 1970"),
        pytest.param(b"\n", b"\r", id="a CR for an LF"),
        pytest.param(b"}\n", b"\n", id="a broken line that is not the last"),
    ],
)
@pytest.mark.parametrize("spacing", [b":", b" : "], ids=["as exported", "spaced"])
def test_a_malformed_line(log, old, new, spacing):
    report = verify(with_line(log, 2, old, new).replace(b'"hash":', b'"hash"' + spacing))
    assert (report.failure.stream, report.failure.seq, report.failure.line) == ("t-felt", 2, 2)
    assert (report.verdict, report.failure.code, report.entries) == ("failed", "malformed", 1)


@pytest.mark.parametrize("field", ["hash", "key", "sig"])
def test_hex_in_capitals(log, field):
    log[1][field] = log[1][field].upper()
    assert failure_of(log) == (2, "malformed")


@pytest.mark.parametrize("field", ["key", "sig"])
def test_null_for_an_absent_field(log, field):
    find(log, "drew")[field] = None
    assert failure_of(log) == (find(log, "drew")["seq"], "malformed")


@pytest.mark.parametrize("tail", [b"hello", b"[1,", b'{"a"}', b"{}", b'{"stream":\n', b"\0"])
def test_rubbish_after_the_end_is_not_taken_for_a_cut(log, tail):
    assert failure_of(as_file(log) + tail) == (None, "malformed")


@pytest.mark.parametrize("text", [b"", b"\n\r\n \n", b"\xef\xbb\xbf"])
def test_a_file_without_entries(text):
    assert failure_of(text) == (None, "no_entries")


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (b"rules: gin\nplayers: Ann Bo\n", "meldhall check"),
        ('{"stream"'.encode("utf-16"), "UTF-16"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (b'{\n  "stream": "t"\n}\n', "one JSON object on each line"),
        (b'{"name": "some other fi', "one JSON object on each line"),
        (b"[]\n", "no entry: it must be an object, not a list"),
        (b"```json\n", "code fence"),
    ],
)
def test_a_file_that_is_no_log(text, hint):
    failure = verify(text).failure
    assert (failure.stream, failure.seq, failure.code, failure.line) == (None, None, "malformed", 1)
    assert hint in failure.message
