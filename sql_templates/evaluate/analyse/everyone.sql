-- One row for each record of a side, paired with any one record of the other, so that its own columns can be fetched.
select {{ ids[side] | name }} as {{ side }}_id, (select min({{ ids[other] | name }}) from {{ other }}_rows) as {{ other }}_id
from {{ side }}_rows
