"""What others run to keep a server honest: a witness and a monitor of its ledger."""
