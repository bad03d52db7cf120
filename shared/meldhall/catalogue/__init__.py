"""The lists of the types of stream and the projections that this program knows. Internal."""
