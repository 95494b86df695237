-- One row for each candidate pair, and each pair that a reviewer decided, which has the pass 0.
{% if decisions %}
with oriented as (
    select
        case when a.left_place < b.left_place then a.left_record else b.left_record end as left_record,
        case when a.left_place < b.left_place then b.left_record else a.left_record end as right_record,
        bool_and(is_match) as is_match
    from {{ decisions }} as decisions
    join {{ data.left_records }} as a on a.left_record = decisions.left_record
    join {{ data.left_records }} as b on b.left_record = decisions.right_record
    where a.left_record <> b.left_record
    group by 1, 2
),
compared as (
{% with pairs = "oriented" %}{% include "stages/score/compared.sql" %}{% endwith %}

)
select left_record, right_record, weight, cast(is_match as double) as probability, 0 as pass
from oriented join compared using (left_record, right_record)
union all
{% endif %}
select left_record, right_record, weight, probability, 1 as pass
from {{ scored }}
{% if decisions %}
anti join oriented using (left_record, right_record)
{% endif %}
