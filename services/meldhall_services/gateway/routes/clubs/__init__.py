"""The routes of clubs and their seasons."""
