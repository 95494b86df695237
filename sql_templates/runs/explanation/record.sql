-- One row for the record with this id, if there is one: its number, and its value of each field.
{% from "runs/explanation/_shown.sql" import shown %}
select
    linkdb_row, cast({{ column | name }} as varchar)
    {% for expression in expressions %}
    , {{ shown(expression) }}
    {% endfor %}
from {{ side }}_rows
where {{ "linkdb_row = " ~ record if record else "cast(" ~ column | name ~ " as varchar) = " ~ id | literal }}
