-- Two rows, if the block can be computed for every record of each side against a few of the other.
{% for whole in columns %}
select count(cast({{ block }} as boolean))
from
{% for side, expressions in columns.items() %}
    (
        select distinct 1 as one{% for each in expressions %}, {{ each }} as {{ side }}_block{{ loop.index0 }}{% endfor %}

        from {{ inputs[side] }}{{ " limit 3" if side != whole }}
    ) as {{ side[0] }}{{ "," if not loop.last }}
{% endfor %}
{{ "union all" if not loop.last }}
{% endfor %}
