"""A season: a club's events added up, as a public stream that is exported and audited with them."""
