-- One row for each record of a table that repeats people, with the id of its person's first record.
{% from "stages/resolve/_ids.sql" import by_id %}
select * from (
{% for side, people in data.people.items() %}
    select cast(own.{{ side }}_id as varchar) as id, cast(first.{{ side }}_id as varchar) as cluster, {{ side | literal }} as side
    from {{ people }} as people
    join {{ data.ids_of(side) }} as own on own.{{ side }}_record = record
    join {{ data.ids_of(side) }} as first on first.{{ side }}_record = person
    {{ "union all" if not loop.last }}
{% endfor %}
) as sides
order by side, {{ by_id("id") }}
