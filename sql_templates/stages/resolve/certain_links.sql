-- One row for each link that a decision or a rule made. It is taken as certain, whatever it weighs.
with compared as (
{% include "stages/score/compared.sql" %}

)
select settled.left_record, settled.right_record, weight, cast(1 as double) as probability, 0 as pass, rank
from {{ pairs }} as settled join compared on compared.left_record = settled.left_record
