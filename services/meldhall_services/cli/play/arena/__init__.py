"""`meldhall arena`."""
