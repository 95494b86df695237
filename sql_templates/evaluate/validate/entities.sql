-- One row for each record, with its cluster in the run and its entity in the reference. With no entity it is alone.
{% from "runs/explanation/_members.sql" import members %}
with listed as (
    select record, min(entity) as entity, count(distinct coalesce(entity, '')) as answers
    from {{ matched }} join {{ given }} using (position) group by record
)
select
    left_id, cluster, coalesce('=' || entity, cast(left_record as varchar)) as entity,
    listed.record is not null as is_listed, answers
from {{ ids }}
join {{ members(several) }} as labelled on labelled.id = left_id
left join listed on listed.record = left_record
