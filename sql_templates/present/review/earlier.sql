-- One row for each earlier decision, as text.
select
    {% for column in columns %}
    coalesce(cast({{ column | name }} as varchar), ''){{ "," if not loop.last }}
    {% endfor %}
from {{ source }}
