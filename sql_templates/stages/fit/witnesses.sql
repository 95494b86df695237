-- One row for each sampled left record and each right record with which it shares a rare value of some key, and
-- whether they agree on each field.
{% macro same(key) %}{% for i in key %}l{{ i }} = r{{ i }}{{ " and " if not loop.last }}{% endfor %}{% endmacro %}
with found as (
{% for key in keys %}
    select {{ loop.index0 }} as found_by, left_record, right_record
    from {{ data.right_records }}
    join (
        select left_record, l{{ key | join(", l") }}
        from {{ sample }} join (
            select r{{ key | join(", r") }} from {{ data.right_records }} semi join {{ sample }} on {{ same(key) }}
            group by r{{ key | join(", r") }} having count(*) <= {{ most }}
        ) as rare on {{ same(key) }}
    ) as l on {{ same(key) }}
    {{ "union all" if not loop.last }}
{% endfor %}
)
select found_by, left_record, right_record{% for i in range(data.fields | length) %}, cast(l{{ i }} = r{{ i }} as integer) as agrees{{ i }}{% endfor %}

from {{ data.right_records }} join (select * from found join {{ sample }} using (left_record)) as l using (right_record)
where {{ block }}
