-- One row: how many of the first left records have their id in the right table, and the share of those pairs that
-- agrees on each field.
with first_ids as (
    select left_record, cast(left_id as varchar) as id from {{ data.left_ids }} order by id limit {{ size }}
),
same_id as (
    select left_record, right_record from {{ data.right_ids }} join first_ids on id = cast(right_id as varchar)
)
select count(*){% for i in range(fields) %}, avg(cast(l{{ i }} = r{{ i }} as integer)){% endfor %}

from {{ data.right_records }} as r
join (select l.*, right_record as partner from {{ data.left_records }} as l join same_id using (left_record)) as l on partner = r.right_record
