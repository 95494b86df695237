-- One row for each value that many right records hold under the same parents, with the left records that hold it.
{% set keys = [i] + parents | list %}
{% set family = "r" ~ parents | join(", r") %}
with held as (
    select r{{ keys | join(", r") }}, count(*) as holders
    from {{ data.right_records }}
    where r{{ i }} is not null
    group by r{{ keys | join(", r") }}
),
-- One person's many records do not make a value common.
of_many_people as (
    select r{{ i }} as value, count(*) as people, sum(count(*)) over () as all_people from {{ data.counted }} group by r{{ i }}
),
families as (
    select
        *,
        {{ "dense_rank() over (order by " ~ family ~ ")" if parents else 1 }} as family,
        sum(holders) over ({{ "partition by " ~ family if parents }}) as family_size,
        sum(holders) over () as everyone
    from held
)
select family, count(*) as left_holders, holders, family_size
from families
join of_many_people on value = r{{ i }} and 2 * people >= {{ least_share | literal }} * all_people
join {{ data.left_records }} on {% for j in keys %}{{ " and " if not loop.first }}l{{ j }} = r{{ j }}{% endfor %}

where holders >= {{ least_share | literal }} * everyone
group by family, r{{ i }}, holders, family_size
order by family, r{{ i }}
