"""Following a stream: live, as a delayed broadcast, and as server-sent events."""
