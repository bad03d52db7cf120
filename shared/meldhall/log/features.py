"""The features that a stream's first entry may name in `requires`. A verifier that lacks one says `unsupported`.

This is the one list of them, for the options of games, the fields of plans and later types of stream alike.
"""

ABSENTEES_LAST = "absentees-last"

FEATURES = (
    ABSENTEES_LAST,
)  # fmt: skip
