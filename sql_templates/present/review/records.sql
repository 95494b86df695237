-- One row for each record of a side that the page shows: its id, then the values asked for, as text.
{% from "runs/explain/_shown.sql" import shown %}
select
    cast({{ id | name }} as varchar)
    {% for expression in expressions %}
    , {{ shown(expression) }}
    {% endfor %}
    {% for column in columns %}
    , {{ shown(column | name) }}
    {% endfor %}
from {{ side }}_rows
where linkdb_row in (select {{ side }}_record from review_pairs union select {{ side }}_record from review_claims)
order by linkdb_row
