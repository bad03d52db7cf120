"""The child process that pairs a large field: JSON on standard input, and JSON out."""

import sys

import msgspec

from meldhall.tournament.pairing.field import Field
from meldhall.tournament.pairing.swiss import pair_swiss

if __name__ == "__main__":
    field = msgspec.json.decode(sys.stdin.buffer.read(), type=Field)
    sys.stdout.buffer.write(msgspec.json.encode(pair_swiss(field)))
