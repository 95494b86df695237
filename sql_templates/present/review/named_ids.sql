-- One row for each record of a side that the page shows or an earlier decision names: its id, and its plain id.
{% from "stages/resolve/_decisions.sql" import plain_ids %}
with pairs as (
    select left_record, right_record from {{ pairs | join(" union all select left_record, right_record from ") }}
)
select cast({{ side }}_id as varchar), plain.id
from {{ ids }} left join ({{ plain_ids(ids, side) }}) as plain on plain.record = {{ side }}_record
where {{ side }}_record in (select unnest([{{ places | join("_record, ") }}_record]) from pairs)
order by {{ side }}_record
