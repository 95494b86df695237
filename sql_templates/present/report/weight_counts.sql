-- One row for the links, and one for the other pairs, in each whole bit above the origin: the pairs, and the matches expected.
select
    cast(floor(round(weight - {{ origin | literal }}, 6)) as bigint) as above,
    linked,
    count(*) as pairs,
    sum(probability) as matches
from {{ pairs }}
group by above, linked
order by above, linked
