"""The features that a stream's first entry may name in `requires`. A verifier that lacks one says `unsupported`."""

ABSENTEES_LAST = "absentees-last"

FEATURES = (ABSENTEES_LAST,)
