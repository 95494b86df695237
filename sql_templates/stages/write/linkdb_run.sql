-- One row: what made the run. The last four columns are JSON.
select
    {{ format }} as format_version,
    {{ spec | literal }} as spec,
    {{ model | literal }} as model,
    {{ summary | literal }} as summary,
    {{ plans | literal }} as plans
