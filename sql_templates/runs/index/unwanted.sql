-- One row for each id of a record that is to be removed.
select distinct {% if source %}{{ source | name }} || ':' || {% endif %}cast({{ id | name }} as varchar) as id
from {{ rows }} where {{ id | name }} is not null
