{# Each record's cluster, under the id that the run's pairs use. With several tables that is `source:id`. #}
{% macro members(several) -%}
(select {{ "source || ':' || id" if several else "id" }} as id, cluster from clusters)
{%- endmacro %}
