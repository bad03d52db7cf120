"""The list of the projections that are folded from the ledger. Scoring keeps them up, and `rebuild` makes them anew."""

from meldhall.ratings.projection import RATINGS
from meldhall.table.leaf import MATCHES

LEDGER_PROJECTIONS = (
    MATCHES,
    RATINGS,
)  # fmt: skip
