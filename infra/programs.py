"""Installs programs into a cache, once: from conda-forge, or from Debian where that has none. It needs no root.

`python -m infra.programs nodejs=22` prints the folder that holds that package's programs.
"""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

SERVERS = ("postgresql=18", "rabbitmq-server=4.2")


def programs(packages: Sequence[str] = SERVERS) -> Path:
    """The prefix that holds these packages, installed now if it is not there."""
    return _cached("-".join(packages).replace("=", "-"), partial(_from_conda_forge, packages))


def debian_program(name: str, package: str) -> tuple[Path, dict[str, str]]:
    """The machine's own, or else Debian's, and the variables that it needs to run."""
    if found := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return Path(found), {}
    if not shutil.which("apt-get"):
        raise FileNotFoundError(f"{name} is not on the PATH: install {package}")
    prefix = _cached(f"debian-{package}", partial(_from_debian, package))
    libraries = ":".join(map(str, [*prefix.glob("usr/lib/*-linux-*"), *prefix.glob("lib/*-linux-*")]))
    return next(prefix.glob(f"usr/*bin/{name}")), {"LD_LIBRARY_PATH": libraries}


def _cached(name: str, install: Callable[[Path], None]) -> Path:
    # Root runs the servers as another user, who cannot enter root's home.
    cache = Path("/var/cache/meldhall") if os.geteuid() == 0 else user_cache_path("meldhall")
    prefix = cache / name
    installed = prefix / ".installed"
    if not installed.exists():
        cache.mkdir(parents=True, exist_ok=True)
        if os.geteuid() == 0:
            cache.chmod(0o755)
        with (cache / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed.exists():
                install(prefix)
                installed.touch()
    return prefix


def _from_conda_forge(packages: Sequence[str], prefix: Path) -> None:
    print(f"Installing {' and '.join(packages)} from conda-forge into {prefix}", file=sys.stderr)
    # In a process of its own: the solver's memory and threads go with it, and the umask is ours to set.
    subprocess.run([sys.executable, "-P", __file__, "--into", str(prefix), *packages], check=True, umask=0o022)


def _from_debian(package: str, prefix: Path) -> None:
    """Unpacks it with whatever it needs that the machine lacks. Installing it would take root, and start a daemon."""
    print(f"Unpacking {package} from Debian into {prefix}", file=sys.stderr)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        scratch.chmod(0o755)  # under root, apt downloads as another user
        for folder in ("lists", "archives"):
            (scratch / folder / "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]
        apt += ["-oDebug::NoLocking=1"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", package], check=True)
        for archive in scratch.glob("archives/*.deb"):
            subprocess.run(["dpkg", "--extract", archive, prefix], check=True, umask=0o022)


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
