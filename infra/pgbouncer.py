"""A private PgBouncer on loopback, in front of one Postgres."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from infra.process import Process, free_port, listening, server_file, server_home
from infra.programs import debian_program


@contextmanager
def pgbouncer(folder: Path, database_url: str, settings: str) -> Iterator[str]:
    """The URL of the same database through the pooler. `settings` are lines of its `[pgbouncer]` section."""
    server, port = urlsplit(database_url), free_port()
    users = server_file(server_home(folder) / "users.txt", f'"{server.username}" "{server.password}"\n')
    config = (
        f"[databases]\n{server.path[1:]} = host={server.hostname} port={server.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {users}\n{settings}\n"
    )
    program, env = debian_program("pgbouncer", "pgbouncer")
    command = [program, server_file(folder / "pgbouncer.ini", config)]
    process = Process("PgBouncer", command, log=folder / "pgbouncer.log", env=env, home=folder)
    process.start()
    try:
        process.wait_until(partial(listening, port))
        yield server._replace(netloc=f"{server.username}:{server.password}@127.0.0.1:{port}").geturl()
    finally:
        process.kill()
