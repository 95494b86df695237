-- One row for each candidate pair, and each pair that a reviewer decided, which has the pass 0.
{% if decisions %}
with oriented as (
{% include "stages/resolve/oriented.sql" %}

),
compared as (
{% with pairs = "oriented" %}{% include "stages/score/compared.sql" %}{% endwith %}

)
select left_record, right_record, weight, cast(is_match as double) as probability, 0 as pass
from oriented join compared using (left_record, right_record)
union all
{% endif %}
select left_record, right_record, weight, probability, 1 as pass
from {{ scored }}
{% if decisions %}
anti join oriented using (left_record, right_record)
{% endif %}
