{# The text behind a side's code for field i. #}
{% macro text(data, side, i) -%}
{% set form = data.profiles[i].form %}
{% if form == "text" %}{{ side }}_vocabulary{{ i }}.text
{%- elif form == "date" %}cast(date '1970-01-01' + {{ side[0] }}{{ i }} as varchar)
{%- else %}cast({{ side[0] }}{{ i }} as varchar){% endif %}
{%- endmacro %}

{# The join that `text` needs. #}
{% macro looked_up(data, side, i, join="left join") -%}
{% if data.profiles[i].form == "text" %}
{{ join }} {{ data.vocabularies[i] }} as {{ side }}_vocabulary{{ i }} on {{ side }}_vocabulary{{ i }}.code = {{ side[0] }}{{ i }}
{% endif %}
{%- endmacro %}
