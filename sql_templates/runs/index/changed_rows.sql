-- One row for each record of an update that the run does not already hold as it is.
select * from {{ arrived }} as new
anti join (select * from left_rows where {{ id | name }} in (select {{ id | name }} from {{ arrived }})) as old
    on old.{{ id | name }} = new.{{ id | name }}
    {% for column in columns %}
    and old.{{ column | name }} is not distinct from new.{{ column | name }}
    {% endfor %}
