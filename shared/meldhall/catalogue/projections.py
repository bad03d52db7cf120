"""The list of the projections that are folded from the ledger. Scoring keeps them up, and `rebuild` makes them anew."""

from meldhall.table.leaf import MATCHES

LEDGER_PROJECTIONS = (
    MATCHES,
)  # fmt: skip
