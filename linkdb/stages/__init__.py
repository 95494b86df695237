"""The steps of a run. Each takes tables, and returns new ones."""
