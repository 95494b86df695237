"""What a page may show of a run. Only these modules see exact counts, and what they return holds none."""
