"""The features that a stream's first entry may name in `requires`. A verifier that lacks one says `unsupported`.

This is the one list of them, for the options of games and the fields of plans alike. A new type of stream brings
its own, which `catalogue` adds to these.
"""

ABSENTEES_LAST = "absentees-last"
CLUBS = "clubs"
HOUSE_RULES = "house-rules"
REAL_CARDS = "real-cards"
ROUND_DEADLINES = "round-deadlines"
SERVER_RATINGS = "server-ratings"

FEATURES = (
    ABSENTEES_LAST,
    CLUBS,
    HOUSE_RULES,
    REAL_CARDS,
    ROUND_DEADLINES,
    SERVER_RATINGS,
)  # fmt: skip
