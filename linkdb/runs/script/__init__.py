"""A fitted linkage as a SQL script that needs no Python."""
