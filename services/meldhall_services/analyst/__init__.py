"""The analyst analyses scored hands, at the lowest priority."""
