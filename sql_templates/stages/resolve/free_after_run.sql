-- One row for each record of a side that a finished run left free to link.
select * from {{ records }}
where {{ side }}_record not in (
    select {{ side }}_record from {{ data.ids_of(side) }} as {{ side }}_ids join links on links.{{ side }}_id = {{ side }}_ids.{{ side }}_id
)
