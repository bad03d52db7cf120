"""The routes under /v1/tables."""
