-- One row: whether a column is empty, or only counts the rows from 0 or 1.
{% from "stages/read/_cells.sql" import is_empty %}
with cells as (
    select nullif(trim(cast(c{{ place }} as varchar)), '') as cell, row_number() over (order by rowid) as n
    from {{ table }}
    where not (
{{ is_empty(width) }}
    )
)
select
    count(cell) = 0
    or count(*) filter (where cell = cast(n as varchar)) = count(*)
    or count(*) filter (where cell = cast(n - 1 as varchar)) = count(*)
from cells
