-- One row for each row of a public table, with some of its columns as text.
select
    {% for column in columns %}
    {% if column in as_text %}cast({{ column | name }} as varchar) as {% endif %}{{ column | name }}{{ "," if not loop.last }}
    {% endfor %}
from {{ table }}
