"""The ledger's formats: its leaves, its Merkle tree, and the checkpoints, tiles and proofs of C2SP. Internal."""
