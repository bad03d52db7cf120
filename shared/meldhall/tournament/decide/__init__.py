"""What the director appends, given the tournament and a command. All of it is pure."""
