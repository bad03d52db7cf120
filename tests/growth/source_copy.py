"""A copy of the source, which a test changes as a contributor would, and then runs."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.cli.running import environment

ROOT = Path(__file__).parents[2]


class SourceCopy:
    def __init__(self, folder):
        self.folder = folder
        for name in ("shared", "services"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "pyproject.toml", folder)

    def replace(self, file, old, new):
        text = (self.folder / file).read_text("utf-8")
        assert text.count(old) == 1, f"{file} must hold {old!r} once"
        (self.folder / file).write_text(text.replace(old, new), "utf-8")

    def add_package(self, folder, **modules):
        (self.folder / folder).mkdir()
        for name, file in {"__init__": None, **modules}.items():
            (self.folder / folder / f"{name}.py").write_bytes(file.read_bytes() if file else b"")

    def run(self, *command, status=0, **settings):
        paths = f"{self.folder / 'shared'}:{self.folder / 'services'}"
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=environment(**settings) | {"PYTHONPATH": paths},
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def meldhall(self, *arguments, **more):
        return self.run(sys.executable, "-m", "meldhall_services.cli", *arguments, **more)
