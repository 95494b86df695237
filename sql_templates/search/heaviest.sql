-- One row for each of a left record's heaviest pairs.
select * exclude (place)
from (select *, rank() over (partition by left_record order by weight desc) as place from pairs) as placed
where place <= {{ most }}
