{# The text behind a side's code for field i. `form` is what the codes stand for: text, number or date. It is none
   if the records hold the text already. #}
{% macro text(side, i, form) -%}
{% if not form %}{{ side }}_text{{ i }}
{%- elif form == "text" %}{{ side }}_vocabulary{{ i }}.text
{%- elif form == "date" %}cast(date '1970-01-01' + {{ side[0] }}{{ i }} as varchar)
{%- else %}cast({{ side[0] }}{{ i }} as varchar){% endif %}
{%- endmacro %}

{# The join that `text` needs. #}
{% macro looked_up(side, i, form, join="left join") -%}
{% if form == "text" %}
{{ join }} vocabulary_{{ i }} as {{ side }}_vocabulary{{ i }} on {{ side }}_vocabulary{{ i }}.code = {{ side[0] }}{{ i }}
{% endif %}
{%- endmacro %}
