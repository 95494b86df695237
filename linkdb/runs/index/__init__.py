"""A run of `dedupe` as an index of people: it says who a record is, takes in changes, and keeps each person's id."""
