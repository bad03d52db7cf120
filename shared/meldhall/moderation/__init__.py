"""Keeping order: the operator's acts, the masks that follow from them, and reports. Internal."""
