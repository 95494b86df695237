-- One row for each of a table's distinct records, up to `size` that only their values pick, with each field's words.
{% from "stages/prepare/_words.sql" import words %}
{% for rows, expressions in columns.items() %}
select {{ loop.index0 }} as side{% for each in expressions %}, nullif({{ words("c" ~ loop.index0) }}, '  ') as w{{ loop.index0 }}{% endfor %}

from (
    select {% for each in expressions %}{{ each }} as c{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}

    from {{ rows }} order by hash({{ expressions | join(", ") }}) limit {{ size }}
) as some_rows
{{ "union all" if not loop.last }}
{% endfor %}
