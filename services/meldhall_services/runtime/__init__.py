"""What a running process is made of: its settings, its keys, the list of workers, and the wiring."""
