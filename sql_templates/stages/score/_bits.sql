{# Weights are whole millionths of a bit, so that their sum does not depend on its order. #}

{# How rare a share is: -log2(share). #}
{% macro bits(share) %}cast(round(-1e6 * ln({{ share }}) / ln(2)) as integer){% endmacro %}
