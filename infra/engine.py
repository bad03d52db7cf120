"""Whether Docker can run containers here. `python -m infra.engine` answers by its exit status."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_SOCKETS = (
    "/var/run/docker.sock",
    "~/.docker/run/docker.sock",
    "~/.docker/desktop/docker.sock",
    "$XDG_RUNTIME_DIR/docker.sock",
)


def docker_runs() -> bool:
    """MELDHALL_DOCKER=off says no, whatever is installed."""
    if os.environ.get("MELDHALL_DOCKER") == "off" or not shutil.which("docker"):
        return False
    sockets = [Path(os.path.expandvars(socket)).expanduser() for socket in _SOCKETS]
    if not os.environ.get("DOCKER_HOST") and not any(os.access(socket, os.W_OK) for socket in sockets):
        return False
    try:
        return subprocess.run(["docker", "info"], capture_output=True, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


if __name__ == "__main__":
    sys.exit(not docker_runs())
