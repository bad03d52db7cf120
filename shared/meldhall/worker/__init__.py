"""The one loop that every worker runs. Internal."""
