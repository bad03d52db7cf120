"""A broker that is too old, and one behind TLS."""

import asyncio
from urllib.parse import urlsplit

import pytest
from structlog.testing import capture_logs

from infra.rabbitmq import RabbitMQ
from meldhall.bus.connect import open_bus
from meldhall.bus.interface import BusUnusable, DeadLetter
from meldhall.bus.rabbitmq.connection import LEAST_VERSION
from tests.cli.running import meldhall
from tests.hosting.manual import PAGE
from tests.hosting.proxies import in_front_of
from tests.infra.certificates import Certificates


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_an_old_broker_plays_with_a_warning_and_keeps_its_dead_letters(server_folder, database_url, tmp_path):
    assert f"The least version is {LEAST_VERSION}.0" in PAGE
    with RabbitMQ(server_folder / "rabbitmq", packages=["rabbitmq-server=3.13"]) as broker:
        with capture_logs() as logged:
            bus = await open_bus(broker.url)
        assert "RabbitMQ 3.13" in logged[0]["event"]
        await bus.add_dead_letter(DeadLetter("referee.0", "junk", b"?"))
        await bus.close()

        def run(*command):
            return asyncio.to_thread(
                meldhall, *command, home=tmp_path, database_url=database_url, broker_url=broker.url
            )

        listed = await run("dead-letters")
        assert listed.returncode == 1
        assert "deletes the dead letters that it lists: upgrade it to 4.0" in listed.stderr
        assert (await run("dead-letters", "--discard")).stdout == "Discarded 1 dead letter\n"
        assert (await run("keys", "create")).returncode == 0
        assert (await run("simulate", "--rules", "gin", "--option", "max_hands=1")).returncode == 0
        broker.kill()


async def test_a_brokers_certificate_is_checked_and_a_bad_one_is_not_waited_out(broker_server, tmp_path):
    certificates, login = Certificates(tmp_path), urlsplit(broker_server).netloc.rpartition("@")[0]
    async with in_front_of(broker_server, tls=certificates.serving()) as front:
        url = f"amqps://{login}@localhost:{front.port}/"
        with pytest.raises(BusUnusable, match="certificate is not trusted"):
            await open_bus(url)
        with pytest.raises(BusUnusable, match=r"cafile .*absent cannot be read"):
            await open_bus(f"{url}?cafile={tmp_path}/absent")
        with capture_logs() as logged:
            await (await open_bus(f"{url}?cafile={certificates.root}")).close()
        assert logged == []
