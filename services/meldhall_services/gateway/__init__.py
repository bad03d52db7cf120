"""The gateway authenticates, sends commands, and serves views, feeds and pages."""
