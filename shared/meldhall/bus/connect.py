"""Choose a bus by its URL. The broker's driver is imported only when it is wanted, to keep start-up short."""

from meldhall.bus.interface import Bus
from meldhall.bus.memory.bus import MemoryBus


async def open_bus(url: str | None) -> Bus:
    """Connect to the RabbitMQ at an `amqp://` URL, or with none make a bus within this process.

    For a cluster, give its nodes' URLs with commas between. `?namespace=NAME` prefixes every queue and exchange.
    """
    if not url:
        return MemoryBus()
    from meldhall.bus.rabbitmq.bus import RabbitBus

    return await RabbitBus.open(url)
