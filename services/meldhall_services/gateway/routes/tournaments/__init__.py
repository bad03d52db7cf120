"""The routes under /v1/tournaments."""
