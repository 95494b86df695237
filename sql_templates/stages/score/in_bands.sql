-- One row for each left value of a field: how rare the right records in each of its bands are, in millionths of a bit.
-- One of them may be its partner, and is not counted.
{% from "stages/score/_near.sql" import counts, near_bits %}
{% macro edge(gap) %}{{ gap | abs }} {{ "preceding" if gap < 0 else "following" }}{% endmacro %}
with {{ counts(data, i) }},
nested as (
    select code, is_left, total, 0 as within0
    {% for low, high in bands %}
    {% if low > high %}
    , 0
    {% else %}
    , coalesce(sum(n) over (order by cast(code as bigint) range between {{ edge(low) }} and {{ edge(high) }}), 0){{ " - n" if low <= 0 <= high }}
    {% endif %}
        as within{{ loop.index }}
    {% endfor %}
    from counts
)
select code
    {% for level in levels %}
    , {{ near_bits("(within%d - within%d - 1e0) / greatest(total, 1)" % (level, level - 1)) }} as near{{ i }}_{{ level }}
    {% endfor %}
from nested where is_left = 1
