-- At most one row: the first column of the decisions that holds something meaningless, and an example of that.
{% from "stages/resolve/_decisions.sql" import named %}
with {{ named(file, data, dispute) }},
faults(position, faulty_column, example) as (
    select 1, 'decision', decision
    from named where decision not in ('match', 'non-match', 'unsure', '')
    {% for side in ("left", "right") %}
    union all
    select 2, '{{ side }}_id', coalesce({{ side }}_id, '(empty)')
    from named where decision in ('match', 'non-match') and {{ side }}_record is null
    {% endfor %}
)
select faulty_column, example from faults order by position, faulty_column, example limit 1
