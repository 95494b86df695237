-- One row for each source of a stacked table: the share of its records that have no value of the field.
select avg(case when code is null then 1e0 else 0e0 end) as share
from (select linkdb_source, {{ expression }} as raw from {{ rows }}) as records
left join {{ codes }} on left_raw = raw
group by linkdb_source
