{# A column of the table `source`, as text. Null where it is missing. #}
{% macro text(column) -%}
nullif(trim(cast({{ column.sql | default(none) or "source." ~ column.name | name }} as varchar)), '')
{%- endmacro %}

{# What that text means: itself, a number, or days since 1970. The bound leaves out NaN, and what cannot be squared. #}
{% macro value(column, text) -%}
{% if column.kind == "number" %}
case when abs(try_cast({{ text }} as double)) < 1e100 then try_cast({{ text }} as double) end
{%- elif column.kind == "date" %}
date_diff('day', date '1970-01-01', try_cast(left({{ text }}, 10) as date))
{%- else %}
{{ text }}
{%- endif %}
{%- endmacro %}

{% macro as_event(text) -%}
case
    when lower({{ text }}) in ('yes', 'y', 'true', 't') or try_cast({{ text }} as double) = 1 then 1
    when lower({{ text }}) in ('no', 'n', 'false', 'f') or try_cast({{ text }} as double) = 0 then 0
end
{%- endmacro %}

{# The records, each with the row that holds the column: its own, or its partner's. #}
{% macro with_source(records, column, partner) -%}
{{ records }} as record
join {{ column.side }}_rows as source on source.linkdb_row = record.{{ "left_record" if column.side == "left" else partner }}
{%- endmacro %}
