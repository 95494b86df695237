-- One row for each value of a column, with the records of the first and the second group that hold it.
{% from "evaluate/bias/_columns.sql" import text, value, with_source %}
with spellings as (
    select
        source.{{ column.name | name }} as given,
        count(*) filter (record.{{ first }}) as in_first, count(*) filter (not record.{{ first }}) as in_second
    from {{ with_source(records, column, partner) }}
    where record.{{ first }} is not null
    group by 1
),
texts as (
    select {{ text({"name": "given"}) }} as text, in_first, in_second from spellings as source
)
select {{ value(column, "text") }} as value, sum(in_first) as in_first, sum(in_second) as in_second
from texts
group by 1
