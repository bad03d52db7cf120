"""How services reach each other: one interface over RabbitMQ and in-process queues. Internal."""
