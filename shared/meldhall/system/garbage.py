"""How often Python searches for reference cycles. Play makes few, and at the defaults the search stalls a gateway."""

import gc


def collect_less_often() -> None:
    gc.set_threshold(20_000, 20, 20)


def keep_what_exists() -> None:
    """Leave the objects that there are now, such as modules, out of every later search."""
    gc.freeze()
