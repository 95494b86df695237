{# Classes of look-alikes. With R the odds of a class against strangers, a pair's weight falls by log2(1 + sum of R). #}

{# A field that a class has in common in a share s of its pairs adds log2(s 2^weight + 1 - s). #}
{% macro shared(i, s) -%}
{% if s == 1 %}weight{{ i }}
{%- else %}1e6 * ln({{ s | literal }} * power(2, weight{{ i }} / 1e6) + {{ (1 - s) | literal }}) / ln(2){% endif %}
{%- endmacro %}

{# Adds `discount`, and `lookalike`: the number of the likeliest class, if it is likelier than strangers. #}
{% macro discounted(pairs, lookalikes) -%}
{% set classes = range(lookalikes | length) %}
with_classes as (
    select *
    {% for class in lookalikes %}
    , cast({{ class.rate }} as double) - any_one
        {% for i, s in class.shared.items() %}
        + {{ shared(i, s) }}
        {% endfor %}
        {% for i, bits in class.own.items() %}
        + case level{{ i }}{% for each in bits %} when {{ loop.index0 }} then {{ each }}{% endfor %} else 0 end
        {% endfor %}
        {% for i in class.agrees %}
        + case when level{{ i }} = 0 then agree_bits{{ i }} else -1e9 end
        {% endfor %}
        as log_odds{{ loop.index0 }}
    {% endfor %}
    from {{ pairs }}
),
discounted as (
    select
        *,
        cast(round(likeliest + 1e6 * ln(power(2, -likeliest / 1e6)
            {%- for k in classes %} + power(2, (log_odds{{ k }} - likeliest) / 1e6){% endfor %}) / ln(2)) as bigint) as discount,
        case likeliest{% for k in classes %} when log_odds{{ k }} then {{ k }}{% endfor %} end as lookalike
    from (select *, greatest(0, log_odds{{ classes | join(", log_odds") }}) as likeliest from with_classes) as compared
)
{%- endmacro %}
