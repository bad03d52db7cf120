"""Logs as lists of dicts, and a forger who holds the real key. It hashes and signs by the format's text alone."""

import json
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from meldhall.audit import verify

PRIVATE = bytes(range(32))  # the key that `Felt` signs with
HASHED = ("stream", "seq", "at", "by", "type", "v", "data")


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def public_key(private=PRIVATE):
    return Ed25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw().hex()


def as_file(entries):
    return b"".join(json.dumps(entry, separators=(",", ":"), ensure_ascii=False).encode() + b"\n" for entry in entries)


def entries_of(log):
    return [json.loads(line) for line in log.split(b"\n") if line]


def signed(entry, private=PRIVATE):
    text = canonical(["meldhall/1/entry", entry["stream"], entry["seq"], entry["hash"]])
    return entry | {"key": public_key(private), "sig": Ed25519PrivateKey.from_private_bytes(private).sign(text).hex()}


def rechained(entries, renumber=True):
    """Numbered and hashed anew, as anybody can do. The old signatures stay."""
    chain = []
    for entry in entries:
        before = chain[-1] if chain and chain[-1]["stream"] == entry["stream"] else {"seq": 0, "hash": "00" * 32}
        entry = entry | {"seq": before["seq"] + 1 if renumber else entry["seq"]}
        text = canonical({name: entry[name] for name in HASHED})
        chain.append(entry | {"hash": sha256(bytes.fromhex(before["hash"]) + text).hexdigest()})
    return chain


def resigned(entries, private=PRIVATE, renumber=True):
    """Numbered, hashed and signed anew, as only the holder of the key can do."""
    unsigned = [{name: value for name, value in entry.items() if name not in ("key", "sig")} for entry in entries]
    return [entry if entry["by"] == "referee" else signed(entry, private) for entry in rechained(unsigned, renumber)]


def find(entries, kind, nth=0):
    """The nth entry of that type, itself and not a copy."""
    return [entry for entry in entries if entry["type"] == kind][nth]


def without(entries, *gone):
    return [entry for entry in entries if not any(entry is each for each in gone)]


def after(entries, seq, kind, /, by="referee", wait=0, **data):
    """The log up to that seq, and then one made-up entry, so many milliseconds later."""
    last = entries[seq - 1]
    made_up = {"stream": last["stream"], "seq": seq + 1, "at": last["at"] + wait, "by": by, "type": kind, "v": 1}
    return [*entries[:seq], made_up | {"data": data}]


def failure_of(log, **trust):
    """The seq and code that a log fails with."""
    report = verify(log if isinstance(log, bytes) else as_file(log), **trust)
    assert report.verdict == "failed", report
    return report.failure.seq, report.failure.code


def renamed(log, stream):
    return resigned([entry | {"stream": stream} for entry in log])
