-- One row for each usable value of a field in each table, with the integer that they share. Dates and numbers keep
-- their gaps.
with meant as (
{% include "stages/prepare/values.sql" %}

),
spelled as (
    select side, {% for side in sides %}{{ side }}_raw, {% endfor %}n, written, value,
    {% if kind == "date" %}
        cast(value as varchar)
    {% else %}
        case when value = floor(value) and abs(value) < 1e15 then cast(cast(value as bigint) as varchar)
            else coalesce(cast(value as varchar),
        {%- if kind == "list" %} array_to_string(list_sort(regexp_extract_all(replace(text, ' ', ''), '[^,;|\[\]''"]+')), ' ')
        {%- elif kind == "point" %} array_to_string(regexp_extract_all(text, '-?[0-9.]+(?:e-[0-9]+)?'), ' ')
        {%- elif kind == "text" %} trim(regexp_replace(text, '[ ,.;/-]+', ' ', 'g'))
        {%- else %} text{% endif %}) end
    {% endif %}
        as text
    from meant
),
coded as (
    select *,
    {% if kind == "date" %}
        cast(date_diff('day', date '1970-01-01', value) as integer)
    {% elif kind == "number" %}
        cast(round(value * {{ scale }}) as {{ "integer" if is_small else "bigint" }})
    {% else %}
        cast(dense_rank() over (order by value, text) as integer)
    {% endif %}
        as code
    from spelled where text <> ''
)
select side, {% for side in sides %}{{ side }}_raw, {% endfor %}n, written, text, code from coded
