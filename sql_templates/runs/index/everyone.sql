-- One row for each record that a new one is compared with, and whether values are counted on it.
{% set columns = data.left_columns | join(", ") %}
select {{ columns }}, left_counted from {{ index.records }}
{% if gone %}
where left_record not in (select left_record from {{ gone }})
union all
select {{ columns }}, coalesce(false
    {% for i in range(data.fields | length) %}
    or l{{ i }} in (
        select l{{ i }}
        from (select l{{ i }}, count(*) as n from {{ new }} group by 1 having n >= {{ crowd }}) as arriving
        left join (select l{{ i }} from {{ index.records }} where left_counted) as held using (l{{ i }})
        group by l{{ i }}, n having n > count(held.l{{ i }})
    )
    {% endfor %}
    , false)
from {{ new }}
{% endif %}
