-- One row for each person and each new cluster that has records of theirs. The heir has most of them. On a tie it is the
-- one with more that did not change, and then the one with the record that the person was named after.
{% from "stages/resolve/_ids.sql" import by_id %}
with shared as (
    select
        cast(before.cluster as varchar) as person, groups.cluster as part, count(*) as records,
        count(*) - count(gone.left_id) as unchanged, bool_or(cast(left_id as varchar) = cast(before.cluster as varchar)) as has_namesake,
        min(left_id) as first_id
    from {{ before }} as before join {{ groups }} as groups using (left_id) left join {{ gone }} as gone using (left_id)
    group by all
)
select person, part, records,
    row_number() over (partition by person order by records desc, unchanged desc, has_namesake desc, {{ by_id("first_id") }}) = 1 as is_heir
from shared
