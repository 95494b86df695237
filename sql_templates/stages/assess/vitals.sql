-- One row for each of the figures by which a run can be told from a sound one: see linkdb/model/vitals.py.
{% set fields = range(data.fields | length) %}
{% macro of_field(prefix) %}case place{% for i in fields %} when {{ i }} then {{ prefix }}{{ i }}{% endfor %} end{% endmacro %}
with codes as (
    {% for side in data.sides %}
    {% for i in fields %}
    {{ "union all " if side == "right" or i }}select {{ i }} as place, {{ side[0] }}{{ i }} as code, {{ (side == "right") | int }} as is_right from {{ data.records(side) }}
    {% endfor %}
    {% endfor %}
),
cells as (
    select place, code, cast(count(*) - sum(is_right) as double) as in_left, cast(sum(is_right) as double) as in_right
    from codes group by place, code
),
counts as (
    select place, sum(case when code is not null then in_left * in_right else 0 end) as both_pairs
    {% for side in data.sides %}
        , sum(in_{{ side }}) as {{ side }}_rows, sum(case when code is not null then in_{{ side }} else 0 end) as {{ side }}_values
        , sum(case when code is not null then in_{{ side }} * (in_{{ side }} - 1) else 0 end) as {{ side }}_pairs
    {% endfor %}
    from cells group by place
),
agreement as (
    select count(distinct links.left_record) as linked
    {% for i in fields %}
        , count(l{{ i }} = r{{ i }}) as compared{{ i }}, count(case when l{{ i }} = r{{ i }} then 1 end) as agreeing{{ i }}
    {% endfor %}
    from {{ links }} as links
    join {{ data.left_records }} as l on l.left_record = links.left_record
    join {{ data.right_records }} as r on r.right_record = links.right_record
),
fields as materialized (
    select
        counts.*, linked, {{ of_field("compared") }} as compared, {{ of_field("agreeing") }} as agreeing,
        case place{% for field in data.fields %} when {{ loop.index0 }} then {{ field.name | literal }}{% endfor %} end as field
    from counts cross join agreement
)
select 'linked' as measure, '' as field, 'left' as side, linked / left_rows as value, left_rows as records from fields where place = 0
union all select 'agreeing', field, 'both', agreeing / compared, least(compared, linked) from fields where compared > 0
{% for side in data.sides %}
union all select 'records', '', '{{ side }}', {{ side }}_rows, {{ side }}_rows from fields where place = 0
union all select 'missing', field, '{{ side }}', 1 - {{ side }}_values / {{ side }}_rows, {{ side }}_rows from fields
union all select 'sharing', field, '{{ side }}', {{ side }}_pairs / {{ side }}_values / ({{ side }}_values - 1), {{ side }}_values
    from fields where {{ side }}_values > 1
{% endfor %}
{% if "right" in data.sides %}
union all select 'sharing', field, 'both', both_pairs / left_values / right_values, sqrt(left_values * right_values)
    from fields where left_values * right_values > 0
{% endif %}
