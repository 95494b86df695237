-- One row for each thing that the update did to a person's id.
with changed as (
    select 'new' as change, person as cluster, cast(null as varchar) as other from {{ names }} where is_new
    union all
    select case when is_heir then 'merged' else 'split' end, old.person, new.person
    from {{ overlaps }} as old join {{ names }} as new using (part) where old.person <> new.person
    union all
    select distinct 'removed', cast(cluster as varchar), null from {{ before }}
    where cast(cluster as varchar) not in (select person from {{ overlaps }})
)
select {{ batch }} as batch, timestamp {{ now | literal }} as changed_at, * from changed order by all
