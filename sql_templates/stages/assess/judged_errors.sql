-- One row: the links and their expected errors by the judging model, and the links that its search did not reach.
with pairs as (
    select links.left_record is not null as is_link, rank is not null as by_rule, judged.probability
    from {{ links }} as links
    full join {{ judged }} as judged on judged.left_record = links.left_record and judged.right_record = links.right_record
)
select
    count(case when is_link then 1 end) as links,
    coalesce(sum(case when is_link then 1 - coalesce(probability, 0) end), 0) as expected_false,
    coalesce(sum(case when not is_link then probability end), 0) as expected_missed,
    coalesce(sum(case when by_rule then 1 - coalesce(probability, 0) end), 0) as false_by_rules,
    count(case when probability is null then 1 end) as unreached,
    count(case when probability is null and by_rule then 1 end) as unreached_by_rules
from pairs
