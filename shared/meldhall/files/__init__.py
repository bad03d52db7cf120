"""Telling what somebody's file is, and opening it. Internal."""
