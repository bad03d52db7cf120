"""What each of a table's workers appends, given the table and a command. All of it is pure."""
