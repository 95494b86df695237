-- One row for each pair of records that a finished run left free, numbered from the heaviest. Ties break by id.
-- It reads the run's public tables, where ids stand in for the records' numbers.
{% from "stages/resolve/_ids.sql" import by_id %}
with free as (
{% if scored %}
    select left_id, right_id, weight / {{ BIT }} as weight, round(probability, 6) as probability
    from {{ scored }} as p
    join {{ data.left_ids }} as left_ids on left_ids.left_record = p.left_record
    join {{ data.right_ids }} as right_ids on right_ids.right_record = p.right_record
    where weight / {{ BIT }} < {{ threshold | literal }}
        and not exists (select 1 from decisions as d where d.left_id = left_ids.left_id and d.right_id = right_ids.right_id)
{% else %}
    select left_id, right_id, weight, probability from candidates
    where pass is not null and left_id not in (select left_id from links)
    {% if exclusive %}
        and right_id not in (select right_id from links)
    {% endif %}
{% endif %}
)
select
    left_id as left_record, right_id as right_record, weight, probability,
    row_number() over (order by weight desc, {{ by_id("left_id") }}, {{ by_id("right_id") }}) as position
from free
