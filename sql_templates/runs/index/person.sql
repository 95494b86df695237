-- The row of the person who has this id, or who took it over by merges.
with recursive ids as (
    select cast({{ id }} as varchar) as cluster
    union
    select other from changes join ids using (cluster) where change = 'merged'
)
select * from people where cast(people.cluster as varchar) in (select ids.cluster from ids)
