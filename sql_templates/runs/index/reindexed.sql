-- One row for each record that was clustered again, as the index holds it. Values are counted on one for each person.
with records as (
    select * from {{ touched }} anti join {{ gone }} using (left_record)
    {% if new %}
    union all by name
    select * from {{ new }}
    {% endif %}
)
select records.* replace (
    members.cluster as cluster, row_number() over (partition by members.cluster order by left_record) = 1 as left_counted
)
from records join {{ members }} as members using (left_id)
