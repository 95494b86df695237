-- One row for each pair, with a formula's columns: numbers, days since 1970, or text. Null where one is missing.
{% from "evaluate/bias/_columns.sql" import text, value %}
with
{% for side in ("left", "right") %}
{{ side }}_values as (
    select linkdb_row, {{ ids[side] | name }} as id
    {% for column in columns %}
        {% if column.side == side %}
        , {{ value(column, text(column)) }} as c{{ loop.index0 }}
        {% endif %}
    {% endfor %}
    from {{ side }}_rows as source
    where {{ ids[side] | name }} in (select {{ side }}_id from {{ pairs }})
){{ "," if not loop.last }}
{% endfor %}
select {% for column in columns %}c{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}

from {{ pairs }} as pairs
join left_values as l on l.id = pairs.left_id
join right_values as r on r.id = pairs.right_id
{% if threshold is not none %}
where pairs.weight >= {{ threshold | literal }}
{% endif %}
order by l.linkdb_row, r.linkdb_row
