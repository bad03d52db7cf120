"""Meldhall's services and its command line. Internal: run them with the `meldhall` command."""
