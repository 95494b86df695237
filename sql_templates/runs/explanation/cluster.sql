-- One row for each record of a record's cluster.
{% from "runs/explanation/_members.sql" import members %}
{% from "stages/resolve/_ids.sql" import by_id %}
with labelled as {{ members(several) }}
select cast(cluster as varchar), cast(id as varchar) from labelled
where cluster = (select cluster from labelled where cast(id as varchar) = {{ id | literal }})
order by {{ by_id("id") }}
