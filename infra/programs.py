"""Installs programs from conda-forge into a cache, once. It needs no root.

`python -m infra.programs nodejs=22` prints the folder that holds that package's programs.
"""

import asyncio
import fcntl
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

SERVERS = ("postgresql=18", "rabbitmq-server=4.2")


def programs(packages: Sequence[str] = SERVERS) -> Path:
    """The prefix that holds these packages, installed now if it is not there."""
    # Root runs the servers as another user, who cannot enter root's home.
    cache = Path("/var/cache/meldhall") if os.geteuid() == 0 else user_cache_path("meldhall")
    prefix = cache / "-".join(packages).replace("=", "-")
    installed = prefix / ".installed"
    if not installed.exists():
        cache.mkdir(parents=True, exist_ok=True)
        if os.geteuid() == 0:
            cache.chmod(0o755)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed.exists():
                print(f"Installing {' and '.join(packages)} from conda-forge into {prefix}", file=sys.stderr)
                # In a process of its own: the solver's memory and threads go with it, and the umask is ours to set.
                command = [sys.executable, "-P", __file__, "--into", str(prefix), *packages]
                subprocess.run(command, check=True, umask=0o022)
                installed.touch()
    return prefix


async def _install(prefix: Path, packages: Sequence[str]) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--into", into, *wanted]:
            asyncio.run(_install(Path(into), wanted))
            os._exit(0)  # without waiting for the installer's native threads
        case wanted:
            print(programs(wanted or SERVERS) / "bin")
