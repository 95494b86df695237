"""Regressions on linked data, under several linkages side by side."""
