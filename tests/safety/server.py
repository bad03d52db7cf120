"""A `meldhall serve` that a test can stop, restore, and set the wall clock of."""

import asyncio
import re
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

from meldhall.system.disk import replacing
from tests.hall import Visitor
from tests.release.released import environment

OPERATOR = "the-operators-token"


class Server:
    def __init__(self, program, folder):
        self._program = program
        self.folder = folder
        self.home = folder / "home"
        self.database_url = None
        self._log = folder / "log"
        self.set_clock(0)

    def set_clock(self, seconds_ahead):
        with replacing(self.folder / "clock") as file:
            file.write(b"%d" % seconds_ahead)

    def run(self, *arguments, status=0):
        """All that the command prints, on one line."""
        done = subprocess.run(self._command(arguments), env=self._environment(), capture_output=True, timeout=60)
        said = " ".join((done.stdout + done.stderr).decode().split())
        assert done.returncode == status, said
        return said

    def log(self):
        return self._log.read_text()

    @asynccontextmanager
    async def serving(self, *arguments):
        """A visitor. At the end the server is killed, and not asked to stop."""
        with self._log.open("a") as log:
            command = self._command(["serve", "--port", "0", *arguments])
            process = await asyncio.create_subprocess_exec(
                *command, env=self._environment(), stdout=subprocess.PIPE, stderr=log
            )
        try:
            found = re.search(r"http://\S+", (await process.stdout.readline()).decode())
            assert found, self.log()
            async with httpx.AsyncClient(base_url=found[0], timeout=60, trust_env=False, verify=False) as http:
                yield Visitor(http)
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    def _command(self, arguments):
        script = Path(__file__).with_name("stepped.py")
        return list(map(str, [self._program.bin / "python", "-I", script, self.folder / "clock", *arguments]))

    def _environment(self):
        return environment(home=self.home, database_url=self.database_url, operator_token=OPERATOR)
