-- One row for each value, or for each of the `shown` commonest and then one for the others. Missing comes last.
with ranked as (
    select *, row_number() over (order by value is null, in_first + in_second desc, value) as place from {{ table }}
)
select
    {% if shown %}case when place > {{ shown }} and value is not null then 'other' else value end{% else %}value{% endif %} as label,
    sum(in_first), sum(in_second)
from ranked
group by label
order by label is null, {{ "max(place) > " ~ shown ~ ", " if shown }}label
