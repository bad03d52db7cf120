"""The ledger at a gateway: its checkpoints and proofs, its feed, and its witnesses."""
