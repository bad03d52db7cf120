"""The loop that every worker runs, and the sending of orders to workers. Internal."""
