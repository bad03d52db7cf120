"""The log format: entries, their chain and signatures, and the fair deal. Internal."""
