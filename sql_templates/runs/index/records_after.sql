-- One row for each record that is to be clustered again, and each new one.
select left_record, left_place, left_sources, left_id from {{ touched }} anti join {{ gone }} using (left_record)
{% if scorer %}
union all
select left_record, left_place, left_sources, left_id from {{ scorer.data.left_records }} join {{ scorer.data.left_ids }} using (left_record)
{% endif %}
