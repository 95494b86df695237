-- Stops unless the {{ side }} table has records, each with an id of its own.
select case
    when count(*) = 0 then error('The {{ side }} table has no records.')
    {% if id %}
    when count(distinct case when trim(cast({{ id | name }} as varchar)) <> '' then {{ id | name }} end) < count(*)
        then error({{ "The %s table: the id column %s is empty or repeated in some rows." | format(side, id) | literal }})
    {% endif %}
    else 0
end as faults
from {{ side }}_input
