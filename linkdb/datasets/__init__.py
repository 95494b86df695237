"""Synthetic data, and the demo that is run on it."""
