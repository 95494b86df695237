-- One row for each value that many right records hold under the same parents, with the left records that hold it.
{% from "stages/score/_columns.sql" import all_agree, codes %}
{% set keys = [i] + parents | list %}
with held as (
    select {{ codes("right", keys) }}, count(*) as holders
    from {{ data.right_records }}
    where r{{ i }} is not null
    group by {{ codes("right", keys) }}
),
-- One person's many records do not make a value common.
of_many_people as (
    select r{{ i }} as value, count(*) as people, sum(count(*)) over () as all_people from {{ data.counted }} group by r{{ i }}
),
families as (
    select
        *,
        {% if parents %}
        dense_rank() over (order by {{ codes("right", parents) }}) as family,
        sum(holders) over (partition by {{ codes("right", parents) }}) as family_size,
        {% else %}
        1 as family,
        sum(holders) over () as family_size,
        {% endif %}
        sum(holders) over () as everyone
    from held
)
select family, count(*) as left_holders, holders, family_size
from families
join of_many_people on value = r{{ i }} and 2 * people >= {{ least_share | literal }} * all_people
join {{ data.left_records }} on {{ all_agree(keys) }}
where holders >= {{ least_share | literal }} * everyone
group by family, r{{ i }}, holders, family_size
order by family, r{{ i }}
