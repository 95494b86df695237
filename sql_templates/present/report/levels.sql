-- One row for each level of each field, in each context and for each category that has weights of its own.
select field, level, given, value, m, u from weights
