-- One row for each pair of people that has a pair of records here, with the weight of its best.
{% from "stages/prepare/_people.sql" import person, with_people %}
select * from (
    select {{ person(people, "left", "p") }} as left_record, {{ person(people, "right", "p") }} as right_record, max(weight) as weight
    from {{ pairs }} as p
    {{ with_people(people, "p") }}
    group by 1, 2
) as best
where not exists (select 1 from {{ decisions }} as d where d.left_record = best.left_record and d.right_record = best.right_record)
