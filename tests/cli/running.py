"""The `meldhall` command as a user runs it."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

from infra.services import MELDHALL


def environment(**settings):
    ours = {f"MELDHALL_{name.upper()}": str(value) for name, value in settings.items()}
    return {name: value for name, value in os.environ.items() if not name.startswith("MELDHALL_")} | ours


def meldhall(*arguments, cwd=None, **settings):
    command = [*MELDHALL, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), cwd=cwd, capture_output=True, text=True, timeout=100)


@contextmanager
def serving(*arguments, **settings):
    """The address of a `meldhall serve`, which must then end cleanly on SIGTERM."""
    command = [*MELDHALL, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, env=environment(**settings), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"https?://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGTERM)
            assert server.wait(20) == 0
