-- Stops if a figure differs from the run's, both by much and beyond chance.
select case when count(*) > 0 then error(concat(
    'These tables are unlike those of the run. ', string_agg(text, ' '), ' If that is meant, make the script from a run on them.'
)) else 0 end as faults
from (
{% include "stages/assess/changes.sql" %}

) as changes
