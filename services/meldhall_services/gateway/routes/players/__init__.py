"""The routes of accounts, and of finding an opponent."""
