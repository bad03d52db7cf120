"""`meldhall moderate`: the operator's reports and acts, on a running server."""
