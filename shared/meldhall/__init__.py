"""Meldhall's library.

Public, and promised: the names in `__all__` of `client`, `rules`, `record`, `audit` and `bots`. The rest is internal.
"""
