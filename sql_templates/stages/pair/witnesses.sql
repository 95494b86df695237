-- One row for each pair that shares a rare value.
select distinct left_record, right_record from {{ witnesses }}
{% for i in on_any %}
{{ "where" if loop.first else "or" }} agrees{{ i }} = 1
{% endfor %}
order by left_record, right_record
