"""Reports of a name or a player. All those of one subject are one stream, its case. Internal."""
