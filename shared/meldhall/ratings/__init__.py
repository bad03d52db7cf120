"""Ratings: a fold over the ledger's rated and `struck` leaves, and nothing else. Internal."""
