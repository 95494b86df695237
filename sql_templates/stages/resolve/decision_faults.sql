-- At most one row: the first thing that is wrong with a row of the decisions, and an example of it.
{% from "stages/resolve/_decisions.sql" import named %}
with {{ named(file, data, dispute) }},
faults(position, fault, example) as (
    select 1, 'the decision {} is neither match, non-match nor unsure', decision
    from named where decision not in ('match', 'non-match', 'unsure', '')
    {% for side in ("left", "right") %}
    union all
    select 2, 'no {{ side }} record has the id {}', coalesce({{ side }}_id, '(empty)')
    from named where decision in ('match', 'non-match') and {{ side }}_record is null
    {% endfor %}
)
select fault, example from faults order by position, fault, example limit 1
