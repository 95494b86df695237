{# Weights are whole numbers, in which BIT is one bit. Every template can read BIT. #}

{% macro log2(ratio) %}{{ BIT }} * ln({{ ratio }}) / ln(2){% endmacro %}

{# How rare a share is: -log2(share). #}
{% macro rarity(share) %}cast(round(-{{ log2(share) }}) as integer){% endmacro %}
