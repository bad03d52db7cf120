"""Meldhall's library: the rules, the log, the verifier and the client."""
