"""The commands whose result is a `Run`, or can write one's report."""
