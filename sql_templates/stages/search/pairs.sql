-- One row for each pair that reaches the floor{{ ", and is near enough to its left record's best" if depth }}.
select * from pairs
{% if depth %}
semi join (select left_record as seeker, max(weight) as best from pairs group by left_record) as bests
    on seeker = left_record and weight >= best - {{ depth }}
{% endif %}
