"""Which fields are worth linking on, as a table, a page and a spec."""
