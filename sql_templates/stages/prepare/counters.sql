-- One row for each side: whether its ids end in numbers that run on with no gap.
{% for side in ("left", "right") %}
select coalesce(max(number) - min(number) + 1 = count(*), false)
from (
    select try_cast(regexp_extract(cast({{ side }}_id as varchar), '[0-9]+$', 0) as double) as number from {{ data.ids_of(side) }}
) as numbers
{{ "union all" if not loop.last }}
{% endfor %}
