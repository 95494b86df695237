-- One row for each left and right value of a field that may be one typing error apart: they are equal once each has
-- lost at most one character. No pass is made over all pairs of values.
with
{% for side, records in (("left", scorer.left), ("right", scorer.right)) %}
{{ side }}_shorter as (
    select distinct code, concat(left(text, position), substring(text, position + 2)) as shorter
    from (
        select code, text, unnest(generate_series(0, length(text))) as position
        from (select distinct {{ side[0] }}{{ i }} as code, {{ side }}_text{{ i }} as text from {{ records }}) as texts
        where length(text) <= {{ LONGEST_SPELLED }}
    ) as positions
){{ "," if not loop.last }}
{% endfor %}
select distinct l.code as typed, r.code as meant
from left_shorter as l join right_shorter as r on l.shorter = r.shorter
