"""A finished run: its results, their explanation, and its script."""
