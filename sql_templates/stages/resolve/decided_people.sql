-- One row for each decision, as one about two people.
{% from "stages/prepare/_people.sql" import person, with_people %}
select distinct {{ person(people, "left", "d") }} as left_record, {{ person(people, "right", "d") }} as right_record, is_match
from {{ decisions }} as d
{{ with_people(people, "d") }}
