-- One row for each link, with both records side by side.
{% from "stages/resolve/_ids.sql" import by_id %}
select
    links.*
    {% for side, column, alias in columns %}
    , {{ side[0] }}.{{ column | name }} as {{ alias | name }}
    {% endfor %}
from {{ links }} as links
join {{ data.left.table }} as l on l.{{ data.ids.left | name }} = links.left_id
join {{ data.right.table }} as r on r.{{ data.ids.right | name }} = links.right_id
order by {{ by_id("links.left_id") }}
