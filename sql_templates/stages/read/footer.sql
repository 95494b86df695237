-- One row if the last row is a total, or a lone phrase under a column that has few phrases: its first cell.
with last_row as (
    select
        trim(c0) as cell,
        len(list_filter([c{{ range(width) | join(", c") }}], lambda cell: trim(cell) <> '')) as filled
    from {{ table }}
    where rowid = (select count(*) - 1 from {{ table }})
),
first_rows as (
    select c0 from {{ table }} where rowid < 1000 and rowid < (select count(*) - 1 from {{ table }})
)
select cell
from last_row
where regexp_matches(cell, '(?i)^(grand )?totals?(:|$| .*\d)')
    or filled = 1 and {{ width }} > 1 and contains(cell, ' ') and regexp_matches(cell, '\pL')
        and (select avg(cast(contains(trim(c0), ' ') as integer)) from first_rows) < 0.01
