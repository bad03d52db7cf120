"""Reading streams back from a store: current histories, earlier points, exports and projections. Internal."""
