-- One row for each left value of a field: how rare the right records at each likeness are, in millionths of a bit.
-- The right records are put in order and cut into slots. A value is compared with the slots next to its own, and with
-- ever fewer of those further off, each standing for more. The hit that stands for most may be luck, and is not counted.
-- A common value is also compared with every other common one, and takes the greater count.
{% from "stages/score/_near.sql" import counts, near_bits %}
{% from "stages/score/_likeness.sql" import alike, measures %}
{% from "stages/score/_texts.sql" import text, looked_up %}
with {{ counts(data, i) }},
placed as (
    select
        code as l{{ i }}, is_left, n / cast(greatest(total, 1) as double) as share, n >= greatest(total // {{ common }}, 3) as is_common,
        cast((sum(n) over (order by code) - n) * {{ slots }} // greatest(total, 1) as integer) as first_slot,
        cast(sum(n) over (order by code) * {{ slots }} // greatest(total, 1) as integer) as next_slot
    from counts
),
spelled as (
    select placed.*, {{ text(data, "left", i) }} as text from placed {{ looked_up(data, "left", i, "join") }}
),
slots as (
    select l{{ i }} as r, text as right_text, unnest(generate_series(first_slot, next_slot - 1)) as slot
    from spelled where next_slot > first_slot
),
probes as (
    select l{{ i }} as l, text as left_text, abs(step) as steps, step + case when step < 0 then first_slot else next_slot - 1 end as slot
    from spelled cross join (values {% for step in steps %}({{ step }}), ({{ -step }}){{ ", " if not loop.last }}{% endfor %}) as steps(step)
    where is_left = 1
),
compared as (
    select l, left_text, r, right_text, steps, 0e0 as share from probes join slots using (slot)
    union all
    select ours.l{{ i }}, ours.text, theirs.l{{ i }}, theirs.text, 0, theirs.share
    from (select * from spelled where is_common) as ours join (select * from spelled where is_common) as theirs on ours.l{{ i }} <> theirs.l{{ i }}
),
levelled as (
    select l, steps, share,
        case{% for level in levels %} when {{ alike("", likes[level - 1]) }} then {{ level }}{% endfor %} end as level
    from (
        select *
        {{ measures("", likes) }}
        from compared
    ) as measured
),
shares as (
    select l, level, greatest((sum(steps) - max(steps)) / {{ slots }}e0, sum(share)) as share
    from levelled where level is not null group by l, level
)
select l as code
    {% for level in levels %}
    , {{ near_bits("max(case when level = %d then share else 0 end)" % level) }} as near{{ i }}_{{ level }}
    {% endfor %}
from shares group by l
