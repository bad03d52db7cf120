"""Whether players' draws from the stock have been better than chance allows."""
