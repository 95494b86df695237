-- One row for each cluster that joins another in this round. A cluster takes only its strongest tie, and stays put if a
-- stronger one is arriving, so it never bridges two others. It follows its choice if that moves too.
{% set strength = "round(tie, 2) desc, weight desc" %}
with recursive strongest as (
    select own, other, tie, weight
    from (
        select *, row_number() over (partition by own order by {{ strength }}, other) as choice
        from {{ ties }}
        -- Half of the smaller cluster is enough, if more than one pair says so.
        where tie > case when pairs > 1.5 then 0.499 else 0.500001 end
            and density > case when size = 1 then {{ density[0] | literal }} else {{ density[1] | literal }} end
    ) as choices
    where choice = 1
),
leaving as (
    select * from strongest as s
    where not exists (select 1 from strongest as r where r.other = s.own and round(r.tie, 2) > round(s.tie, 2))
),
{% if guarded %}
-- A cluster is wary if it has a record of a --unique file. The one that it chooses waits for it, unless that has a
-- stronger tie of its own. Only one wary cluster arrives at a time, and it follows none.
ranked as (
    select *, row_number() over (order by {{ strength }}, own) as position,
        own in (select cluster from {{ members }} where sources > 0) as wary
    from leaving
),
movers as (
    select *, wary and position > min(position) over (partition by other, wary) as queued from ranked
    where not exists (select 1 from ranked as r where r.wary and r.other = ranked.own and r.position < ranked.position)
),
{% else %}
movers as (select *, false as wary, false as queued from leaving),
{% endif %}
paths as (
    select own, other as target, tie from movers where not queued and other not in (select own from movers)
    union all
    select movers.own, paths.target, movers.tie from movers join paths on paths.own = movers.other where not wary
)
select own, target, tie from paths
