-- One row for each record whose partners have changed.
{% from "stages/resolve/_ids.sql" import by_id %}
select * from {{ fates }} where change <> 'kept' order by {{ by_id("id") }}
