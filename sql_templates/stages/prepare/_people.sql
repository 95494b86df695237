{# Where a side repeats people, each is known by the number of their first record. #}
{% macro person(people, side, pairs) %}{{ side ~ "_people.person" if side in people else pairs ~ "." ~ side ~ "_record" }}{% endmacro %}

{% macro with_people(people, pairs) -%}
{% for side, table in people.items() %}
join {{ table }} as {{ side }}_people on {{ side }}_people.record = {{ pairs }}.{{ side }}_record
{% endfor %}
{%- endmacro %}
