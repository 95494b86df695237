-- One row: what made a left record's link, if not the weights, and what a reviewer decided about one of its pairs.
{% from "runs/explanation/_shown.sql" import pairs_of %}
with decided_pairs as {{ pairs_of(id, "decisions", duplicates) }}
select
    (select min(pass) from links where cast(left_id as varchar) = {{ id | literal }}),
    (select cast(min(right_id) as varchar) from decided_pairs where decision = 'match'),
    (select min(decision) from decided_pairs where cast(right_id as varchar) = {{ right_id | literal }})
