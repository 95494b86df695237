"""How groups of a run's records differ."""
