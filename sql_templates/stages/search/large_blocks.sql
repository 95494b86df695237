-- One row for each way that right records fare under the keys, with how many do. Under a key, a record's block is too large (1),
-- it joins (0), or lacks one of its values (null).
with outcomes as (
    select
        {% for fields in keys %}
        case when true{% for i in fields %} and r{{ i }} is not null{% endfor %} then
            cast(count(*) over (partition by 0{% for i in fields %}, r{{ i }}{% endfor %}) > {{ max_block_size }} as integer)
        end as key{{ loop.index0 }}{{ "," if not loop.last }}
        {% endfor %}
    from {{ right }}
)
{% set columns %}{% for _ in keys %}key{{ loop.index0 }}{{ ", " if not loop.last }}{% endfor %}{% endset %}
select count(*) as records, {{ columns }} from outcomes group by {{ columns }}
