-- One row for each left record in a block, in order of block, with its pattern and its partner's.
select left_record, l.block, own.pattern, coalesce(partner.pattern, -1) as partner_pattern
from {{ blocked.left }} as l
join {{ patterns.left }} as own on own.missing = l.missing
left join {{ partnered }} as partnered using (left_record)
left join {{ patterns.right }} as partner on partner.missing = partnered.missing
order by l.block, left_record
