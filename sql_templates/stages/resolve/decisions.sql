-- One row for each decision, by its ids. Among duplicates, a pair is given one way round, with each record's bit for
-- an input that is free of duplicates, and a record is not paired with itself.
{% from "stages/resolve/_ids.sql" import by_id %}
with pairs as (
{% if data.is_one_table %}
    select distinct least(left_record, right_record) as left_record, greatest(left_record, right_record) as right_record, is_match
    from {{ decisions }} where left_record <> right_record
{% else %}
    select distinct left_record, right_record, is_match from {{ decisions }}
{% endif %}
)
select
    cast(left_id as varchar) as left_text, cast(right_id as varchar) as right_text, is_match
    {% if data.is_one_table %}
    , l.left_sources, r.left_sources as right_sources
    {% endif %}
from pairs
join {{ data.left_ids }} as left_ids on left_ids.left_record = pairs.left_record
join {{ data.right_ids }} as right_ids on right_ids.right_record = pairs.right_record
{% if data.is_one_table %}
join {{ data.left_records }} as l on l.left_record = pairs.left_record
join {{ data.left_records }} as r on r.left_record = pairs.right_record
{% endif %}
order by {{ by_id("left_id") }}, {{ by_id("right_id") }}, is_match desc
