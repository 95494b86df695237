-- One row for each record of a side that the page shows: its id, then the values asked for, as text.
{% from "runs/explanation/_shown.sql" import shown as as_text %}
select
    cast({{ id | name }} as varchar)
    {% for expression in expressions %}
    , {{ as_text(expression) }}
    {% endfor %}
    {% for column in columns %}
    , {{ as_text(column | name) }}
    {% endfor %}
from {{ side }}_rows
where linkdb_row in (select {{ side }}_record from {{ shown }} union select {{ side }}_record from {{ rivals }})
order by linkdb_row
