"""Telling what somebody's file is, opening it, and writing sheets. Internal."""
