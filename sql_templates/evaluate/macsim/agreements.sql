-- One row: of the links, then of all pairs in a block, those that have this field on both sides, and those that agree.
with lefts as (select block, l{{ i }} as code, count(*) as n from {{ blocked.left }} where code is not null group by all),
rights as (select block, r{{ i }} as code, count(*) as n from {{ blocked.right }} where code is not null group by all)
select
    count(l{{ i }} = r{{ i }}),
    count(*) filter (l{{ i }} = r{{ i }}),
    (
        select coalesce(sum(l.n * r.n), 0)
        from (select block, sum(n) as n from lefts group by block) as l
        join (select block, sum(n) as n from rights group by block) as r using (block)
    ),
    (select coalesce(sum(lefts.n * rights.n), 0) from lefts join rights using (block, code))
from {{ partnered }}
