-- One row for each weight that records' best pairs take: those pairs, and the labelled ones that are true and false.
select
    round(weight * {{ steps }}) / {{ steps }} as weight,
    count(*) as pairs,
    count(*) filter (right_record = reference_partner) as matches,
    count(labels.left_record) filter (right_record is distinct from reference_partner) as others
from {{ sweep }} as sweep
join {{ data.left_ids }} as left_ids using (left_id)
join {{ data.right_ids }} using (right_id)
left join {{ records }} as labels on labels.left_record = left_ids.left_record
where sweep.weight is not null
group by 1
order by 1
