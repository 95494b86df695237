-- One row for each seeker, with its floor raised to `depth` under its best candidate so far.
select seekers.* exclude (floor), greatest(floor, best.weight - {{ depth }}) as floor
from seekers left join best on best.left_record = seekers.left_record
