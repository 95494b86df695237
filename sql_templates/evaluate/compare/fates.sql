-- One row for each record that has a partner in either run, with a partner from each.
{% macro partners(links) -%}
select left_id as id, right_id as partner from {{ links }}{% if is_dedupe %} union all select right_id, left_id from {{ links }}{% endif %}
{%- endmacro %}
select
    id,
    case
        when bool_or(old.partner = new.partner) then 'kept'
        when count(old.partner) = 0 then 'gained'
        when count(new.partner) = 0 then 'lost'
        else 'moved'
    end as change,
    min(old.partner) as old_partner, min(new.partner) as new_partner
from ({{ partners(old) }}) as old full join ({{ partners(new) }}) as new using (id, partner)
group by id
