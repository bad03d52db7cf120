"""The full stack without Docker: private Postgres and RabbitMQ, whose data is kept, and a process for each service."""

import argparse
import fcntl
import os
import shlex
import signal
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from platformdirs import user_data_path

from infra.postgres import Postgres
from infra.process import LaunchFailed, Process, listening
from infra.rabbitmq import RabbitMQ
from infra.services import Services
from meldhall_services.runtime.keys import load_operator_token


def main() -> None:
    # Root runs the servers as another user, who cannot enter root's home.
    default = Path("/var/lib/meldhall-stack") if os.geteuid() == 0 else user_data_path("meldhall-stack")
    parser = argparse.ArgumentParser(prog="python -m infra.up", description=__doc__)
    parser.add_argument("--data", type=Path, default=default, help="where the data is kept (default: %(default)s)")
    parser.add_argument("--restore", type=Path, metavar="FILE", help="fill a new stack from a backup, and annul")
    arguments = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)
    try:
        with suppress(KeyboardInterrupt), ExitStack() as running:
            _run(arguments.data.resolve(), arguments.restore, running)
    except (LaunchFailed, OSError) as error:
        sys.exit(str(error))


def _run(folder: Path, backup: Path | None, running: ExitStack) -> None:
    if backup and not backup.is_file():
        raise LaunchFailed(f"There is no backup file {backup}.")
    if not folder.exists():
        folder.mkdir(parents=True)
        folder.chmod(0o711)
    try:
        fcntl.flock(running.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise LaunchFailed(f"The stack in {folder} is running already.") from None
    settings = {name: value for name, value in os.environ.items() if name.startswith("MELDHALL_") and value}
    settings.pop("MELDHALL_METRICS_PORT", None)  # each worker gets one of its own
    port = settings.setdefault("MELDHALL_PORT", "8400")
    if not port.isdecimal() or not 0 < int(port) < 65536 or listening(int(port)):
        raise LaunchFailed(f"Port {port} is not free. Choose another with MELDHALL_PORT.")
    restoring = folder / "restoring"  # so that no service plays on in a store that is half filled, or not yet annulled
    if backup:
        if (folder / "postgres").exists() and not restoring.exists():
            raise LaunchFailed(f"There is a stack in {folder} already. Restore into a new folder, named with --data.")
        restoring.touch()
    elif restoring.exists():
        raise LaunchFailed(
            f"A restore into {folder} did not finish. Restore into a new folder, "
            f"or delete {restoring} to start this stack as it is."
        )

    _say(f"Starting Postgres and RabbitMQ, with their data and logs in {folder}")
    postgres = running.enter_context(Postgres(folder / "postgres"))
    broker = running.enter_context(RabbitMQ(folder / "rabbitmq"))
    home = Path(settings.get("MELDHALL_HOME", folder / "home"))
    services = Services(home, postgres.url, broker.url, settings=settings)
    if backup:
        _say(f"Restoring {backup}")
        _say(services.meldhall("restore", str(backup.resolve())).partition("\n")[0])  # the rest says to annul
        _say(services.meldhall("annul").rstrip())
        restoring.unlink()
    running.enter_context(services)

    exports = _write_settings(folder / "settings.sh", services)
    running.callback(exports.unlink)
    url = settings.get("MELDHALL_URL", services.url).rstrip("/")
    token = settings.get("MELDHALL_OPERATOR_TOKEN") or load_operator_token(home)
    _say("Every service is ready. Ctrl-C stops it.")
    _say(f"Direct a tournament of your own: {url}/tournaments/new#{quote(token)}")
    _say(f"To point the meldhall command at this stack: . {shlex.quote(str(exports))}")
    _keep_running([postgres.process, *(node.process for node in broker.nodes), *services.all])


def _write_settings(path: Path, services: Services) -> Path:
    settings = {"MELDHALL_URL": services.url, **services.env}
    path.touch(mode=0o600)
    path.write_text(
        "".join(
            f"export {name}={shlex.quote(value)}\n" for name, value in settings.items() if name.startswith("MELDHALL_")
        )
    )
    return path


def _keep_running(processes: list[Process]) -> NoReturn:
    while True:
        time.sleep(1)
        for process in processes:
            if not process.running:
                _say(f"{process.name} ended with status {process.exit_code}; starting it again")
                process.start()


def _interrupt(*_: object) -> NoReturn:
    """Once only: make passes a signal on that the terminal has sent already, and stopping must run to its end."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _say(text: str) -> None:
    print(text, flush=True)


if __name__ == "__main__":
    main()
