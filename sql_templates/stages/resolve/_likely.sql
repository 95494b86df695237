{# Whether something is more likely than not. The margin keeps rounding from choosing between two equal partners. #}
{% macro is_likely(probability) %}{{ probability }} > 0.500001{% endmacro %}
