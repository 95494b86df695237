-- Stops if the values are plainly spelled otherwise than in the run.
select sum(case
    {% for side, sign, limit, table, text in faults %}
    when side = {{ side }} and {{ sign }} > {{ limit }} then error(concat('The {{ table }} table, ', {{ subject | literal }},
        {{ (": it has %s. Convert them, or make the script from a run on these." % text) | literal }}))
    {% endfor %}
    when side < 0 then 0 else 0
end) as faults
from (
{% include "runs/script/signs.sql" %}

) as signs
