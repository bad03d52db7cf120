"""The five games as immutable values."""
