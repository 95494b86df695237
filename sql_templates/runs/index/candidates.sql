-- One row for each candidate pair of a record that was clustered again, as the public table has it.
with pairs as (
    select * from candidates
    where (left_id in (select left_id from {{ touched }}) or right_id in (select left_id from {{ touched }}))
        and left_id not in (select left_id from {{ gone }}) and right_id not in (select left_id from {{ gone }})
    {% if new %}
    union all
    select * from {{ new }}
    {% endif %}
)
select pairs.* replace (coalesce(l.cluster = r.cluster, false) as linked)
from pairs left join {{ members }} as l on l.left_id = pairs.left_id left join {{ members }} as r on r.left_id = pairs.right_id
