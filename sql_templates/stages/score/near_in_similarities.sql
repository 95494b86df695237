-- One row for each left value of a field: how rare the right records at each similarity level are.
-- The right records are put in order and cut into slots. A value is compared with the slots next to its own, and with
-- ever fewer of those further off, each standing for more. The hit that stands for most may be luck, and is not counted.
-- A common value is also compared with every other common one, and takes the greater count.
{% from "stages/score/_near.sql" import counts, near_bits %}
{% from "stages/score/_compare.sql" import measures, passes %}
{% from "stages/score/_texts.sql" import text, looked_up %}
with {{ counts(data, i) }},
placed as (
    select
        code as l{{ i }}, is_left,
        n / cast(greatest(total, 1) as double) as share,
        n >= greatest(total // {{ probes.common_one_in }}, {{ probes.common_records }}) as is_common,
        cast((sum(n) over (order by code) - n) * {{ probes.slots }} // greatest(total, 1) as integer) as first_slot,
        cast(sum(n) over (order by code) * {{ probes.slots }} // greatest(total, 1) as integer) as next_slot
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
    select
        l{{ i }} as l, text as left_text, abs(step) as stands_for,
        step + case when step < 0 then first_slot else next_slot - 1 end as slot
    from spelled
    cross join (values {% for step in probes.steps %}({{ step }}), ({{ -step }}){{ ", " if not loop.last }}{% endfor %}) as steps(step)
    where is_left = 1
),
compared as (
    select l, left_text, r, right_text, stands_for, 0e0 as common_share from probes join slots using (slot)
    union all
    select ours.l{{ i }}, ours.text, theirs.l{{ i }}, theirs.text, 0, theirs.share
    from (select * from spelled where is_common) as ours
    join (select * from spelled where is_common) as theirs on ours.l{{ i }} <> theirs.l{{ i }}
),
measured as (
    select *
    {{ measures(measured) }}
    from compared
),
levelled as (
    select l, stands_for, common_share,
        case{% for number, level in levels.items() %} when {{ passes(level) }} then {{ number }}{% endfor %} end as level
    from measured
),
by_level as (
    select l, level, greatest((sum(stands_for) - max(stands_for)) / {{ probes.slots }}e0, sum(common_share)) as share
    from levelled where level is not null group by l, level
),
shares as (
    select l as code
    {% for level in columns %}
    , max(case when level = {{ level }} then share else 0 end) as share{{ level }}
    {% endfor %}
    from by_level group by l
)
{{ near_bits(columns) }}
