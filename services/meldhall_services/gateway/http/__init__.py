"""The HTTP server, and what it asks of every request: limits, strict bodies, and errors as problem JSON."""
