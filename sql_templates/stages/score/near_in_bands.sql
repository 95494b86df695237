-- One row for each left value of a field: how rare the right records in each of its bands are.
-- One of them may be its partner, and is not counted.
{% from "stages/score/_near.sql" import counts, near_bits %}
{% macro edge(gap) %}{{ gap | abs }} {{ "preceding" if gap < 0 else "following" }}{% endmacro %}
with {{ counts(data, i) }},
-- A band holds the narrower ones, but not the records that agree.
nested as (
    select code, is_left, total, 0 as within0
    {% for low, high in bands %}
    {% if low > high %}
    , 0
    {% else %}
    , coalesce(sum(n) over (order by cast(code as bigint) range between {{ edge(low) }} and {{ edge(high) }}), 0)
        {% if low <= 0 <= high %} - n{% endif +%}
    {% endif %}
        as within{{ loop.index }}
    {% endfor %}
    from counts
),
shares as (
    select code
    {% for level in columns %}
    , (within{{ level }} - within{{ level - 1 }} - 1e0) / greatest(total, 1) as share{{ level }}
    {% endfor %}
    from nested where is_left = 1
)
{{ near_bits(columns) }}
