-- One row for each value that starts a new part of the records. A value that most records hold fills only one part.
with counted as (
    select value, in_first + in_second as n from {{ table }} where value is not null
),
capped as (
    select value, least(n, (sum(n) over () - max(n) over ()) // {{ parts - 1 }} + 1) as n from counted
),
placed as (
    select value, {{ parts }} * (sum(n) over (order by value) - n) // sum(n) over () as part from capped
)
select min(value) from placed where part > 0 group by part
