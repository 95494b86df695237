-- Stops if another round would still merge clusters.
select case when count(*) > 0 then error('These clusters need more rounds than a script has. Run linkdb dedupe.') else 0 end as faults
from {{ moves }}
