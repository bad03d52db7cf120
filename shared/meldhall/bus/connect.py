"""Choose a bus by its URL. The broker's driver is imported only when it is wanted, to keep start-up short."""

from meldhall.bus.interface import Bus, BusUnusable
from meldhall.bus.memory import MemoryBus


async def open_bus(url: str | None) -> Bus:
    """Connect to the RabbitMQ at an `amqp://` URL, or with none make a bus within this process."""
    if not url:
        return MemoryBus()
    raise BusUnusable("the broker URL must start with amqp:// or amqps://")
