-- One row for each pattern of levels among the links: how many have it, and each field's level, or -1 if it is missing.
select
    count(*) as links
    {% for field, names in levels.items() %}
    , coalesce(list_position([{{ names | map("literal") | join(", ") }}], {{ (field ~ "_level") | name }}), 0) - 1
    {% endfor %}
from {{ candidates }}
where linked
group by all
