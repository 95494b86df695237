{# The level that a left record's code l{i} and a right record's code r{i} take. #}

{# A kind of level that lacks its macro raises an error that names the macro. #}
{% import "stages/score/_levels.sql" as macros %}

{% macro key(level, side) %}{{ macros[level.kind.name ~ "_key"](side.text, level.argument) }}{% endmacro %}

{% macro similar(level) -%}
{% if level.has_key %}
{{ key(level, level.left) }} = {{ key(level, level.right) }}
{%- else %}
{{ macros[level.kind.name](level) }}
{%- endif %}
{%- endmacro %}

{% macro same_numbers(a, b) -%}
{% set numbers = ("\\b(?:[0-9][a-z0-9]*|" ~ GENERATIONS ~ ")\\b") | literal %}
regexp_extract_all({{ a }}, {{ numbers }}, 0) = regexp_extract_all({{ b }}, {{ numbers }}, 0)
{%- endmacro %}

{% macro passes(level) -%}
{% if level.exact_numbers %}
case when {{ similar(level) }} then {{ same_numbers(level.left.text, level.right.text) }} end
{%- else %}
{{ similar(level) }}
{%- endif %}
{%- endmacro %}

{# Joins each pair to its row, if it has one, in the table of field i's neighbours. #}
{% macro with_neighbours(i, table) -%}
left join {{ table }} as neighbours{{ i }} on neighbours{{ i }}.left_code = l{{ i }} and neighbours{{ i }}.right_code = r{{ i }}
{%- endmacro %}

{# The columns that hold these levels' measures, computed only where the values differ. #}
{% macro measures(levels) -%}
{% for level in levels %}
    , case when {{ level.left.code }} <> {{ level.right.code }} then {{ macros[level.kind.name ~ "_measure"](level) }} end
        as {{ level.measure }}
{% endfor %}
{%- endmacro %}

{% macro gap(i) %}cast(r{{ i }} as bigint) - l{{ i }}{% endmacro %}

{% macro in_band(i, band) %}{{ gap(i) }} between {{ band[0] }} and {{ band[1] }}{% endmacro %}

{# 0 for agreement, -1 for missing, the first band or similarity level that is passed, or else the one after those. #}
{% macro level_of(i, bands, similarities) -%}
case
        when l{{ i }} = r{{ i }} then 0
        when l{{ i }} is null or r{{ i }} is null then -1
        {% for band in bands %}
        when {{ in_band(i, band) }} then {{ loop.index }}
        {% endfor %}
        {% for level in similarities %}
        when {{ passes(level) }} then {{ loop.index }}
        {% endfor %}
        else {{ bands | length + similarities | length + 1 }}
    end
{%- endmacro %}

{% macro level_name(i, field) -%}
case level{{ i }}{% for name in field.level_names %} when {{ loop.index0 }} then {{ name | literal }}{% endfor %} else 'missing' end
{%- endmacro %}

{# Further conditions on a pair: no exclusive field plainly differs. #}
{% macro without_conflict(model) -%}
{% for field in model.fields %}{% if field.exclusive %} and level{{ loop.index0 }} in ({{ field.slips | join(", ") }}){% endif %}{% endfor %}
{%- endmacro %}
