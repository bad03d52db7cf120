"""The peers, installed into a cache folder for the benchmark alone, and run on its Postgres."""

import os
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from infra.process import Process, free_port, listening
from tests.bench.rig import result_of

PROGRAMS = Path(__file__).parent / "peers"
FOLDER = user_cache_path("meldhall") / "peers"
PYTHON_PACKAGES = ["eventsourcing==9.5.6", "psycopg[binary,pool]==3.3.11"]
NODE_PACKAGES = ["boardgame.io@0.50.2", "bgio-postgres@1.0.16", "pg@8"]


def _run(command, **variables):
    return result_of(subprocess.Popen(list(map(str, command)), env=os.environ | variables, stdout=subprocess.PIPE))


def event_sourcing(rig):
    """Its saves a second, and its events replayed a second."""
    packages = FOLDER / sys.implementation.cache_tag
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--target", packages]
    subprocess.run([*install, "--python", sys.executable, *PYTHON_PACKAGES], check=True)
    with rig.database() as url:
        return _run([sys.executable, PROGRAMS / "event_sourcing.py", url, rig.seconds / 2], PYTHONPATH=str(packages))


def boardgame(rig, tables):
    """Its moves a second."""
    modules, port = FOLDER / "node" / "node_modules", free_port()
    if not modules.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", modules.parent, *NODE_PACKAGES], check=True)
    variables, program = {"NODE_PATH": str(modules), "NODE_ENV": "production"}, ["node", PROGRAMS / "boardgame.cjs"]
    with rig.database() as url:
        command = [*program, "serve", url, str(port)]
        server = Process("boardgame.io", command, log=rig.home() / "server.log", env=os.environ | variables)
        server.start()
        try:
            server.wait_until(lambda: listening(port))
            return _run([*program, "load", port, tables, rig.seconds / 2], **variables)["rate"]
        finally:
            server.kill()
