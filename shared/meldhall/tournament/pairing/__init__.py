"""Who meets whom. Swiss pairing works on a `Field`; Berger tables and brackets are plain arithmetic."""
