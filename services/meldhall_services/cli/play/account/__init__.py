"""`meldhall account`: the account that this machine is signed in to, one for each server."""
