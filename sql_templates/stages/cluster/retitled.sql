-- One row for each record of a side, with its title replaced by the commonest of those that are nearly the same.
with holders as (select r{{ i }} as code, count(*) as n from {{ data.right_records }} group by r{{ i }}),
nearest as materialized (
    select left_code as code, right_code as usual from (
        select left_code, right_code, row_number() over (partition by left_code order by n desc, right_code) as place
        from {{ neighbours }} join holders on code = right_code
        where difference <= {{ difference }}
    ) as ranked
    where place = 1
)
select records.* exclude ({{ side[0] }}{{ i }}), second.usual as {{ side[0] }}{{ i }}
from {{ data.records(side) }} as records
left join nearest as first on first.code = {{ side[0] }}{{ i }}
left join nearest as second on second.code = first.usual
