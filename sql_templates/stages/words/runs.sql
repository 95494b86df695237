-- One row for each value that has words: the sides that hold it and, if it is short, its text without spaces.
select
    code, left_n > 0 as is_left, right_n > 0 as is_right,
    case when length(text) <= {{ longest }} then concat('^', replace(text, ' ', ''), '$') end as run_together
from {{ texts }} join {{ holders }} using (code)
