-- One row: the records that have a value of every field.
select count(*) from {{ records }} where true{% for i in range(fields) %} and l{{ i }} is not null{% endfor %}
