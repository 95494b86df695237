"""Rates with intervals, and how groups of a run's records differ."""
