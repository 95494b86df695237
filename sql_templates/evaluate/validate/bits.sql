-- One row for each whole bit of weight: the pairs that lowering the threshold to it would add.
{% from "evaluate/validate/_judged.sql" import judged %}
select
    cast(floor(weight) as integer) as bits,
    count(*) filter (right_record = reference_partner) as same,
    count(*) filter (right_record <> reference_partner) as different,
    count(*) filter (reference_partner is null) as extra
from {{ judged(sweep, data, records) }}
where weight is not null
group by bits
