"""The referee judges moves, keeps the clocks and applies rulings."""
