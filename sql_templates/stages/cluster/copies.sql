-- One row for each pair that agrees on most of the information that both records hold, unless it has `telling` personal
-- fields or more and differs on them all, as housemates do.
with compared as (
    select
        p.right_record,
        -- A field adds its bits if it agrees, and every field that both records have takes off a share of its bits.
        0{% for i in fields %} + coalesce(cast(l{{ i }} = r{{ i }} as integer) - {{ share | literal }}, 0) * agree_bits{{ i }}{% endfor %}

            as bits_over_share,
        0{% for i in personal %} + cast(l{{ i }} is not null and r{{ i }} is not null as integer){% endfor %} as personal_held,
        0{% for i in personal %} + coalesce(cast(l{{ i }} = r{{ i }} as integer), 0){% endfor %} as personal_agreeing
    from {{ pairs }} as p
    join {{ scorer.left }} as l on l.left_record = p.left_record
    join {{ scorer.right }} as r on r.right_record = p.right_record
)
select right_record from compared
where bits_over_share >= 0
{% if personal %}
    and (personal_agreeing > 0 or personal_held < {{ telling }})
{% endif %}
{% if personal_suffice %}
    or personal_agreeing = {{ personal | length }}
{% endif %}
