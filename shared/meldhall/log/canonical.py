"""Canonical JSON (RFC 8785) for the values that a log may hold."""

import msgspec

# With ASCII keys and no floats, sorted keys and no spaces are all that the RFC asks.
jcs = msgspec.json.Encoder(order="sorted").encode
