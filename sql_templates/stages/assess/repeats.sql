-- One row: how many of a side's records equal an earlier one on every compared field.
with combinations as (
    select count(*) as records from {{ data.records(side) }}
    group by {% for field in data.fields %}{{ side[0] }}{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}

)
select coalesce(sum(records - 1), 0) as repeats from combinations
