"""A private RabbitMQ on loopback, of one node or a cluster, whose ports and data stay the same across restarts."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Self

from infra.process import Process, free_port, kept_password, listening, server_file, server_home
from infra.programs import SERVERS, programs

# Loopback only; and idle schedulers sleep rather than spin, since they share the cores with all the rest.
_ERLANG_FLAGS = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"


class RabbitNode:
    def __init__(
        self, folder: Path, name: str, cluster: list[str], password: str, epmd_port: int, prefix: Path
    ) -> None:
        self.name = name
        self.port = free_port()
        self._data = server_home(folder) / "data"
        settings = {
            "listeners.tcp.1": f"127.0.0.1:{self.port}",
            "default_user": "meldhall",
            "default_pass": password,
            "log.console": "true",
            "log.file": "false",
            "distribution.listener.interface": "127.0.0.1",
        }
        if len(cluster) > 1:
            settings["cluster_formation.peer_discovery_backend"] = "classic_config"
            settings |= {f"cluster_formation.classic_config.nodes.{n}": peer for n, peer in enumerate(cluster, 1)}
        config = "".join(f"{key} = {value}\n" for key, value in settings.items())
        server_file(folder / ".erlang.cookie", password)
        self.process = Process(
            f"RabbitMQ ({name})",
            [prefix / "lib/rabbitmq/sbin/rabbitmq-server"],
            log=folder / "rabbitmq.log",
            home=folder,
            env={
                **_erlang_env(prefix, epmd_port),
                "HOME": str(folder),
                "RABBITMQ_NODENAME": name,
                "RABBITMQ_DIST_PORT": str(free_port()),
                "RABBITMQ_CONFIG_FILE": str(server_file(folder / "rabbitmq.conf", config)),
                "RABBITMQ_CONF_ENV_FILE": str(folder / "absent"),
                "RABBITMQ_ENABLED_PLUGINS_FILE": str(server_file(folder / "enabled_plugins", "[].\n")),
                "RABBITMQ_MNESIA_BASE": str(self._data),
                "RABBITMQ_LOG_BASE": str(folder),
                "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": _ERLANG_FLAGS,
            },
        )

    def start(self) -> None:
        """Return once it takes connections."""
        self.process.start()
        self.process.wait_until(partial(listening, self.port))

    def stop(self) -> None:
        self.process.stop()

    def kill(self) -> None:
        self.process.kill()

    def wipe(self) -> None:
        """Kill it and remove every queue and message. It stays down until it is started."""
        self.kill()
        shutil.rmtree(self._data, ignore_errors=True)


class RabbitMQ:
    """The methods act on all `nodes`; each node has the same ones. `url` names every node."""

    def __init__(self, folder: Path, nodes: int = 1, packages: Sequence[str] = SERVERS) -> None:
        prefix = programs(packages)
        password = kept_password(server_home(folder) / "password")
        self._epmd_port = free_port()
        # Erlang would start its name server as a daemon, which would outlive the broker.
        self._epmd = Process(
            "epmd",
            [prefix / "bin/epmd", "-port", str(self._epmd_port)],
            log=folder / "epmd.log",
            env=_erlang_env(prefix, self._epmd_port),
            home=folder,
        )
        names = [f"meldhall{number}@localhost" for number in range(nodes)]
        self.nodes = [
            RabbitNode(folder / f"node{number}", name, names, password, self._epmd_port, prefix)
            for number, name in enumerate(names)
        ]
        self.url = ",".join(f"amqp://meldhall:{password}@127.0.0.1:{node.port}/" for node in self.nodes)

    def start(self) -> None:
        """Return once every node takes connections. They start together, as each may wait for a majority."""
        try:
            self._epmd.start()
            self._epmd.wait_until(partial(listening, self._epmd_port))
            for node in self.nodes:
                node.process.start()
            for node in self.nodes:
                node.process.wait_until(partial(listening, node.port))
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        for node in self.nodes:
            node.process.ask_to_stop()
        for node in self.nodes:
            node.process.wait_for_end()
        self._epmd.kill()

    def kill(self) -> None:
        for node in self.nodes:
            node.kill()
        self._epmd.kill()

    def wipe(self) -> None:
        """Kill it and remove every queue and message. It stays down until it is started."""
        self.kill()
        for node in self.nodes:
            node.wipe()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _erlang_env(prefix: Path, epmd_port: int) -> dict[str, str]:
    return {
        "PATH": f"{prefix / 'bin'}:{os.defpath}",
        "LANG": "C.UTF-8",
        "ERL_EPMD_ADDRESS": "127.0.0.1",
        "ERL_EPMD_PORT": str(epmd_port),
    }
