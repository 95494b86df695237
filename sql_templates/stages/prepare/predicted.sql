-- One row: the records that hold a common value of field i, and the share of them that has that value's usual code of field j.
with cells as (
    select l{{ i }}, count(*) as n from {{ data.left_records }} where l{{ i }} is not null and l{{ j }} is not null group by l{{ i }}, l{{ j }}
),
common as (
    select sum(n) as n, max(n) as usual from cells group by l{{ i }} having sum(n) >= {{ least }}
)
select coalesce(sum(n), 0), coalesce(sum(usual) / sum(n), 0) from common
