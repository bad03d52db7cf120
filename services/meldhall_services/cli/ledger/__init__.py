"""The commands that follow, witness and monitor a server's ledger."""
