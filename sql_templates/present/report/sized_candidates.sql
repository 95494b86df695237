-- One row for each candidate pair, but for those of a record whose cluster has one of these sizes.
with left_out as (
    select id from clusters
    qualify list_contains([{{ sizes | join(", ") }}], count(*) over (partition by cluster))
)
select weight, probability, linked
from candidates
where left_id not in (select id from left_out) and right_id not in (select id from left_out)
