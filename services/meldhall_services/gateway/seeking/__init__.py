"""What a gateway does for seeks, and for the phrases that players send each other."""
