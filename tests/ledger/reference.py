"""RFC 6962's definitions as it words them: slow, and with every leaf in hand."""

from hashlib import sha256


def split(count):
    return max(2**power for power in range(64) if 2**power < count)


def root(leaves):
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    k = split(len(leaves))
    return sha256(b"\1" + root(leaves[:k]) + root(leaves[k:])).digest()


def path(index, leaves):
    if len(leaves) == 1:
        return []
    k = split(len(leaves))
    if index < k:
        return [*path(index, leaves[:k]), root(leaves[k:])]
    return [*path(index - k, leaves[k:]), root(leaves[:k])]


def consistency(old, leaves, is_whole=True):
    if old in (0, len(leaves)):
        return [] if is_whole else [root(leaves)]
    k = split(len(leaves))
    if old <= k:
        return [*consistency(old, leaves[:k], is_whole), root(leaves[k:])]
    return [*consistency(old - k, leaves[k:], False), root(leaves[:k])]


def made_up(count, start=0):
    return [b'{"n":%d,"type":"made_up"}' % n for n in range(start, start + count)]
