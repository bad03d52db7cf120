"""The director runs tournaments."""
