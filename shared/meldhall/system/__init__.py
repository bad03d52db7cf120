"""The machine that a program runs on: its disk, clocks, processes and network. Internal."""
