"""The one list of the types of stream that this program knows. Internal."""
