"""`python stepped.py FILE ARGUMENTS` is `meldhall ARGUMENTS` on a wall clock that is ahead by the seconds in FILE."""

import sys
import time
from pathlib import Path

if __name__ == "__main__":
    offset, true_time = Path(sys.argv.pop(1)), time.time_ns
    time.time_ns = lambda: true_time() + int(offset.read_text()) * 10**9
    time.time = lambda: time.time_ns() / 1e9

    from meldhall_services.cli.main import app

    app()
