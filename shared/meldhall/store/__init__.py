"""Where entries are kept: one interface over Postgres and SQLite. Internal."""
