"""Bounding what one client may cause: so many a period, and a share of the CPU. Internal."""
