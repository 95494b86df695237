-- One row for each cluster that joins another in this round. A cluster takes only its strongest tie, and stays put if a
-- stronger one is arriving, so it never bridges two others. It follows its choice if that moves too.
{# Ties that are about equal go by weight, since probabilities crowd near 1. #}
{% set strength = "round(tie, 2) desc, weight desc" %}
with recursive strongest as (
    select own, other, tie, weight
    from (
        select *, row_number() over (partition by own order by {{ strength }}, other) as choice
        from {{ ties }}
        -- Half of the smaller cluster is enough, if more than one pair says so.
        {% if least_tie is none %}
        where (tie > {{ LIKELY }} or (tie > 0.499 and expected_pairs > 1.5))
        {% else %}
        where tie > {{ least_tie | literal }}
        {% endif %}
            and density > case when size = 1 then {{ record_density | literal }} else {{ cluster_density | literal }} end
    ) as choices
    where choice = 1
),
leaving as (
    select * from strongest as s
    where not exists (select 1 from strongest as r where r.other = s.own and round(r.tie, 2) > round(s.tie, 2))
),
{% if has_unique %}
-- A cluster is restricted if it has a record of a --unique file. The one that it chooses waits for it, unless that has a
-- stronger tie of its own. Only one restricted cluster arrives at a time, and it follows none.
ranked as (
    select *, row_number() over (order by {{ strength }}, own) as position,
        own in (select cluster from {{ members }} where sources > 0) as is_restricted
    from leaving
),
moving as (
    select *, is_restricted and position > min(position) over (partition by other, is_restricted) as waits from ranked
    where not exists (select 1 from ranked as r where r.is_restricted and r.other = ranked.own and r.position < ranked.position)
),
{% else %}
moving as (select *, false as is_restricted, false as waits from leaving),
{% endif %}
paths as (
    select own, other as target, tie from moving where not waits and other not in (select own from moving)
    union all
    select moving.own, paths.target, moving.tie from moving join paths on paths.own = moving.other where not is_restricted
)
select own, target, tie from paths
