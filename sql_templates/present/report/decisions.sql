-- One row: whether the run obeyed any clerical decision.
select exists (select 1 from decisions) as has_decisions
