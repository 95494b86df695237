-- One row for each link, with both records side by side.
{% from "stages/resolve/_ids.sql" import by_id %}
select
    links.*
    {% for side, column, alias in columns %}
    , {{ side[0] }}.{{ column | name }} as {{ alias | name }}
    {% endfor %}
from links
join left_rows as l on l.{{ ids.left | name }} = links.left_id
join right_rows as r on r.{{ ids.right | name }} = links.right_id
order by {{ by_id("links.left_id") }}
