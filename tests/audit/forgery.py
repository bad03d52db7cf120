"""Logs as lists of dicts, and a forger who holds the real key. It hashes and signs by the format's text alone."""

import json
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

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
