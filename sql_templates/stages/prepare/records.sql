-- One row for each record of a side: a code for each field, and the columns that blocks read.
with raw as (
    select
        linkdb_row as record
        {% for expression in fields.values() %}
        , {{ expression }} as raw{{ loop.index0 }}
        {% endfor %}
        {% for expression in block_columns %}
        , {{ expression }} as block{{ loop.index0 }}
        {% endfor %}
    from {{ rows }}
)
select
    record as {{ side }}_record
    {% for i in range(fields | length) %}
    , c{{ i }}.code as {{ side[0] }}{{ i }}
    {% endfor %}
    {% for i in range(block_columns | length) %}
    , block{{ i }} as {{ side }}_block{{ i }}
    {% endfor %}
from raw
{% for codes in fields %}
{% set i = loop.index0 %}
left join {{ codes }} as c{{ i }} on c{{ i }}.{{ side }}_raw = raw{{ i }}
{% endfor %}
