-- One row for each eligible left record: the keys through which it can reach its floor, and whether it must wait for another plan.
{% from "stages/search/_bounds.sql" import bound %}
{% macro reaches(numbers) %}{% for number in numbers %}bound{{ number }}{{ " + " if not loop.last }}{% endfor %} >= floor{% endmacro %}
with bounds as (
    select *
    {% for each in bounds %}
    , {{ bound(each) }} as bound{{ loop.index0 }}
    {% endfor %}
    from {{ eligible }}
)
select
    {{ columns | join(", ") }},
    {% for numbers in keys %}
    {{ reaches(numbers) }} as key{{ loop.index0 }},
    {% endfor %}
    false
    {% for numbers in unplanned %}
    or {{ reaches(numbers) }}
    {% endfor %}
    as waits
from bounds
