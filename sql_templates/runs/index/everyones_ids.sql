-- One row for each record that a new one is compared with, and its id.
select left_record as right_record, left_id as right_id from {{ index.records }}
{% if new %}
union all
select left_record, left_id from {{ new }}
{% endif %}
