{# Classes of look-alikes. With R the odds of a class against strangers, a pair's weight falls by log2(1 + sum of R). #}

{# A field that a class has in common in a share s of its pairs adds log2(s 2^weight + 1 - s). #}
{% macro shared(i, s) -%}
{% if s == 1 %}
weight{{ i }}
{%- else %}
{{ BIT }} * ln({{ s | literal }} * power(2, weight{{ i }} / {{ BIT }}) + {{ (1 - s) | literal }}) / ln(2)
{%- endif %}
{%- endmacro %}

{# Adds `discount`, and `lookalike`: the number of the likeliest class, if it is likelier than strangers. #}
{% macro discounted(pairs, lookalikes, floor) -%}
{% set classes = range(lookalikes | length) %}
class_odds as (
    select *
    {% for class in lookalikes %}
    , cast({{ class.rate }} as double) - one_record_bits
        {% for i, s in class.shared.items() %}
        + {{ shared(i, s) }}
        {% endfor %}
        {% for i, ratios in class.own.items() %}
        + case level{{ i }}{% for ratio in ratios %} when {{ loop.index0 }} then {{ ratio }}{% endfor %} else 0 end
        {% endfor %}
        {% for i in class.agrees %}
        + case when level{{ i }} = 0 then agree_bits{{ i }} else -{{ MOST_BITS * BIT }} end
        {% endfor %}
        as log_odds{{ loop.index0 }}
    {% endfor %}
    from {{ pairs }}
    {% if floor is not none %}
    where fields_weight >= {{ floor }}
    {% endif %}
),
likeliest_class as (
    select *, greatest(0{% for k in classes %}, log_odds{{ k }}{% endfor %}) as likeliest from class_odds
),
-- The greatest odds are taken out of the sum, so that it cannot overflow.
discounted as (
    select
        *,
        cast(round(likeliest + {{ BIT }} * ln(
            power(2, -likeliest / {{ BIT }})
            {% for k in classes %}
            + power(2, (log_odds{{ k }} - likeliest) / {{ BIT }})
            {% endfor %}
        ) / ln(2)) as bigint) as discount,
        case likeliest{% for k in classes %} when log_odds{{ k }} then {{ k }}{% endfor %} end as lookalike
    from likeliest_class
)
{%- endmacro %}
