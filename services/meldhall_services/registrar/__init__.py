"""The registrar keeps the accounts."""
