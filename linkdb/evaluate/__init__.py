"""How good a run is, and what its errors do to an analysis."""
