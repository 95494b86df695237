-- Stops if the values are plainly spelled otherwise than in the run.
select sum(case
    {% for side, sign, limit, message in faults %}
    when side = {{ side }} and {{ sign }} > {{ limit }} then error({{ message | literal }})
    {% endfor %}
    when side < 0 then 0 else 0
end) as faults
from (
{% include "runs/script/signs.sql" %}

) as signs
