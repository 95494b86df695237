-- One row for each pair that reaches the floor{{ ", and is near enough to its left record's best" if depth }}.
with found as not materialized (
    {% for part in parts %}
    select * from {{ part }}{{ " union all" if not loop.last }}
    {% endfor %}
)
select * from found
{% if depth %}
semi join (select left_record as record, max(weight) as best from found group by left_record) as bests
    on record = left_record and weight >= best - {{ depth }}
{% endif %}
