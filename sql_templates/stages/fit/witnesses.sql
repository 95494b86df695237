-- One row for each sampled left record and each right record with which it shares a rare value of some key, and
-- whether they agree on each field.
{% from "stages/score/_columns.sql" import all_agree, codes %}
with found as (
{% for key in keys %}
    select {{ loop.index0 }} as found_by, left_record, right_record
    from {{ data.right_records }}
    join (
        select left_record, {{ codes("left", key) }}
        from {{ sample }} join (
            select {{ codes("right", key) }} from {{ data.right_records }} semi join {{ sample }} on {{ all_agree(key) }}
            group by {{ codes("right", key) }} having count(*) <= {{ most }}
        ) as rare on {{ all_agree(key) }}
    ) as l on {{ all_agree(key) }}
    {{ "union all" if not loop.last }}
{% endfor %}
)
select found_by, left_record, right_record
    {% for i in range(data.fields | length) %}
    , cast(l{{ i }} = r{{ i }} as integer) as agrees{{ i }}
    {% endfor %}
from {{ data.right_records }} join (select * from found join {{ sample }} using (left_record)) as l using (right_record)
{% if data.is_one_table %}
where left_record <> right_record and {{ data.blocks[0] }}
{% endif %}
