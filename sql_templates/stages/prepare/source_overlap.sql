-- One row for each two sources of a stacked table that both have the field: the most values that either has, the records
-- of each that have a value, and those whose value the other has too.
with counts as (
    select linkdb_source as source, code, count(*) as n
    from (select linkdb_source, {{ expression }} as raw from {{ rows }}) as records
    join {{ codes }} on left_raw = raw
    group by linkdb_source, code
),
sizes as (
    select source, count(*) as distinct_values, sum(n) as records from counts group by source
),
shared as (
    select a.source as a_source, b.source as b_source, sum(a.n) as a_shared, sum(b.n) as b_shared
    from counts as a join counts as b on a.code = b.code and a.source < b.source
    group by a.source, b.source
)
select greatest(a.distinct_values, b.distinct_values) as distinct_values, a.records as a_records, b.records as b_records,
    coalesce(a_shared, 0) as a_shared, coalesce(b_shared, 0) as b_shared
from sizes as a
join sizes as b on a.source < b.source
left join shared on a_source = a.source and b_source = b.source
