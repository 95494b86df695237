-- One row for each distinct value of a field in each table, as text that both spell alike. Missing ones are left out.
{% from "stages/prepare/_readings.sql" import folded, compact, is_blank %}
{% macro normal(table) -%}
select *, {{ compact("folded") }} as normal from (select *, {{ folded("written") }} as folded from {{ table }}) as folds
{%- endmacro %}
{% macro replacements(pairs) -%}
select old, min(new) as new from (
        select min(case when part = 'old' then normal end) as old, min(case when part = 'new' then normal end) as new
        from ({{ normal(listed(pairs)) }}) as parts group by change
    ) as pairs
    group by old
{%- endmacro %}
{% macro listed(pairs) -%}
(values
        {% for old, new in pairs %}
        ({{ loop.index }}, 'old', {{ old | literal }}), ({{ loop.index }}, 'new', {{ new | literal }}){{ "," if not loop.last }}
        {% endfor %}
    ) as listed(change, part, written)
{%- endmacro %}
with raw as (
{% for side, expression in source.sql.items() %}
    {% set raws %}{% for other in source.sql %}{{ "raw" if other == side else "null" }} as {{ other }}_raw, {% endfor %}{% endset %}
    {% set written = "regexp_replace(cast(raw as varchar), '[.]?0+$', '', 'g')" if side in source.padded else "cast(raw as varchar)" %}
    {{ "union all " if not loop.first }}select {{ loop.index0 }} as side, {{ raws }}{{ written }} as written, count(*) as n
    from (select {{ expression }} as raw from {{ inputs[side] }}) as source group by raw

{% endfor %}
),
normals as (
    {{ normal("raw") }}
),
{% if source.changes %}
changes as (
    {{ replacements(source.changes) }}
),
{% endif %}
{% for side, codes in source.codes.items() %}
{{ side }}_codes as (
    {{ replacements(codes) }}
),
{% endfor %}
texts as (
    select normals.*, coalesce(
        {%- if source.changes %}changes.new, {% endif %}
        {%- for side in source.codes %}case when {{ side }}_raw is not null then coalesce({{ side }}_codes.new, '') end, {% endfor -%}
        normal) as text
    from normals
    {% if source.changes %}
    left join changes on changes.old = normal
    {% endif %}
    {% for side in source.codes %}
    left join {{ side }}_codes on {{ side }}_codes.old = normal
    {% endfor %}
)
select side, {% for side in source.sql %}{{ side }}_raw, {% endfor %}n, trim(written) as written, text
from texts where not {{ is_blank("text") }}
{% if source.kept %}
    or text <> '' and text in ({{ source.kept | map("literal") | join(", ") }})
{% endif %}
