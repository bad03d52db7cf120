"""Reports, and the operator's routes for keeping order."""
