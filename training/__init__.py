"""Makes the gin engine's weights, by self-play. It is no part of an installation."""
