"""Installs Postgres and RabbitMQ from conda-forge into a cache, once. It needs no root."""

import asyncio
import fcntl
import os
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

PACKAGES = ("postgresql=18", "rabbitmq-server=4.2")


def programs() -> Path:
    """The prefix that holds both servers, installed now if it is not there."""
    # Root runs the servers as another user, who cannot enter root's home.
    cache = Path("/var/cache/meldhall") if os.geteuid() == 0 else user_cache_path("meldhall")
    prefix = cache / "-".join(PACKAGES).replace("=", "-")
    installed = prefix / ".installed"
    if not installed.exists():
        cache.mkdir(parents=True, exist_ok=True)
        if os.geteuid() == 0:
            cache.chmod(0o755)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed.exists():
                print(f"Installing Postgres and RabbitMQ into {prefix} (150 MB to fetch, once)", file=sys.stderr)
                # In a process of its own: the solver's memory and threads go with it, and the umask is ours to set.
                subprocess.run([sys.executable, "-P", __file__, prefix], check=True, umask=0o022)
                installed.touch()
    return prefix


async def _install(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], PACKAGES, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=prefix.parent / "packages", show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(Path(sys.argv[1])))
    os._exit(0)  # the installer's native threads can outlive the interpreter, and crash it on the way out
