"""The gin engine: a second, compiled copy of the game's rules, and small networks that value its moves. Internal.

Importing any module here loads Numba, so other code imports it only once it needs it.
"""
