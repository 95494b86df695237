-- One row: the most digits before and after the point in a column of numbers as text, and whether none is NaN or infinite.
select
    coalesce(max(length(split_part(number, '.', 1))), 0), coalesce(max(length(split_part(number, '.', 2))), 0),
    coalesce(max(number) < 'A', true)
from (select ltrim({{ column | name }}, '-') as number from {{ table }})
