"""The released program, installed from the project's history, and today's beside it.

`python -m tests.release.released` prints the folder that holds the release's `meldhall` and `python`.
"""

import fcntl
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

COMMIT = "dc2a8e9a79cef020c7543ba2f9785fca9adaac50"
ROOT = Path(__file__).parents[2]
COMMAND_SECONDS = 200


class NoRelease(Exception):
    """The checkout does not hold the released commit."""


@dataclass(frozen=True)
class Program:
    """One version of Meldhall, in a virtual environment whose programs are in `bin`."""

    name: str
    bin: Path

    def command(self, *arguments):
        return [str(self.bin / "meldhall"), *map(str, arguments)]

    def run(self, *arguments, status=0, **settings):
        """The output of `meldhall ARGUMENTS` as bytes. `home=…` sets MELDHALL_HOME, and so on."""
        return self._output(self.command(*arguments), status, settings)

    def run_script(self, script, *arguments):
        """The output of a Python file that imports this version."""
        return self._output([str(self.bin / "python"), "-I", *map(str, [script, *arguments])], 0, {})

    def _output(self, command, status, settings):
        done = subprocess.run(command, env=environment(**settings), capture_output=True, timeout=COMMAND_SECONDS)
        said = (done.stdout[-2000:] + done.stderr[-4000:]).decode(errors="replace")
        assert done.returncode == status, f"{self.name}: {' '.join(command[1:])} ended with {done.returncode}\n{said}"
        return done.stdout


TODAY = Program("today", Path(sys.executable).parent)


def environment(**settings):
    """PYTHONPATH is left out, as it could put today's code in the place of the release's."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("MELDHALL_", "PYTHONPATH"))}
    return kept | {f"MELDHALL_{name.upper()}": str(value) for name, value in settings.items() if value is not None}


def released():
    """The release with its own pinned requirements, installed in the user's cache folder if it is not there."""
    cache = user_cache_path("meldhall", ensure_exists=True)
    folder = cache / f"release-{COMMIT[:7]}-python-{platform.python_version()}"
    installed = folder / ".installed"
    with (cache / "release.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (installed.exists() and (folder / "bin" / "python").exists()):
            _install(folder)
            installed.touch()
    return Program("release", folder / "bin")


def unpack(into, checkout=ROOT):
    """Write the release's source into a folder."""
    lacking = f"The release, commit {COMMIT[:7]}, is installed from the project's history"
    if not shutil.which("git"):
        raise NoRelease(f"{lacking}, which needs git: install it")
    archive = subprocess.run(["git", "-C", checkout, "archive", COMMIT], capture_output=True)
    if archive.returncode:
        shallow = subprocess.run(["git", "-C", checkout, "rev-parse", "--is-shallow-repository"], capture_output=True)
        if shallow.stdout.strip() == b"true":
            raise NoRelease(f"{lacking}, which this shallow clone lacks: run `git fetch --unshallow`")
        raise NoRelease(f"{lacking}, which {checkout} lacks: run the tests in a full clone")
    subprocess.run(["tar", "-x", "-C", into], input=archive.stdout, check=True)


def _install(folder):
    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)

    with TemporaryDirectory() as name:
        source, install = Path(name), ("pip", "install", "--compile-bytecode", "--python", folder / "bin" / "python")
        unpack(source)
        shutil.rmtree(folder, ignore_errors=True)
        uv("venv", "--no-project", "--python", sys.executable, folder)
        uv(*install, "--require-hashes", "--requirement", source / "requirements" / "run.txt")
        uv("build", "--wheel", "--no-build-isolation", "--python", sys.executable, "--out-dir", source / "dist", source)
        uv(*install, "--no-deps", *source.glob("dist/*.whl"))


if __name__ == "__main__":
    try:
        print(released().bin)
    except NoRelease as error:
        sys.exit(str(error))
