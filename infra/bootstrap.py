"""Makes `.venv` with the pinned installer in it. It runs first of all, so it uses only the standard library."""

import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from importlib.util import find_spec
from pathlib import Path

VENV = Path(".venv")
PYTHON = VENV / "bin" / "python"
INSTALL = ["install", "--quiet", "--require-hashes", "--requirement", "requirements/installer.txt"]


def main() -> None:
    if needed := unfit(sys.version_info[:2], sys.platform, platform.machine()):
        sys.exit(f"Meldhall needs {needed}. Name one like this: make run PYTHON=python3.12")
    if not PYTHON.exists():
        venv.create(VENV, symlinks=True, clear=True)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(subprocess.run([*_installer(Path(scratch)), *INSTALL]).returncode)


def unfit(version: "tuple[int, int]", system: str, machine: str) -> str:
    """The Python that is needed, unless this one will do."""
    if (system, machine) == ("darwin", "x86_64") and version > (3, 13):
        return "Python 3.11 to 3.13 on an Intel Mac, where no Numba runs on a later one"
    return "Python 3.11 or later" if version < (3, 11) else ""


def _installer(scratch: Path) -> "list[str]":
    """A command that installs into the new environment. Debian and Ubuntu ship a Python with no means of its own."""
    pip = ["--disable-pip-version-check"]
    if find_spec("ensurepip") and not subprocess.run([PYTHON, "-m", "ensurepip"], capture_output=True).returncode:
        return [str(PYTHON), "-m", "pip", *pip]
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", str(PYTHON), *pip]
    # Downloading and unpacking a package takes no root, and pip runs straight from its wheel.
    if (
        shutil.which("apt-get")
        and not subprocess.run(["apt-get", "download", "python3-pip-whl"], cwd=scratch).returncode
    ):
        subprocess.run(["dpkg", "--extract", next(scratch.glob("*.deb")), scratch], check=True)
        return [str(PYTHON), str(next(scratch.rglob("pip-*.whl")) / "pip"), *pip]
    sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt-get update && sudo apt-get install python3-venv")


if __name__ == "__main__":
    main()
