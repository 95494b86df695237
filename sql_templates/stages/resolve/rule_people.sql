-- One row for each person of a side and each set of values that a rule may read in their records.
select distinct person as {{ side }}_record, records.* exclude ({{ side }}_record)
from {{ records }} as records join {{ people }} on record = {{ side }}_record
