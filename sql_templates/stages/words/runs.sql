-- One row for each value that has words: the sides that hold it and, if it is short, its text without spaces, its short
-- numbers in order, and the first of them that follows a word, with that word.
{% set number = "[0-9]{1,4}[a-z]?\\b" %}
select
    code, left_n > 0 as is_left, right_n > 0 as is_right,
    '^' || replace(short, ' ', '') || '$' as run_together,
    case when regexp_matches(short, '[0-9].* [0-9]') then regexp_extract_all(short, {{ ("\\b" ~ number) | literal }}, 0) end as numbers,
    case when regexp_matches(short, '[0-9].* [0-9]') then
        nullif(replace(regexp_extract(short, {{ ("[a-z]+ " ~ number) | literal }}, 0), ' ', ''), '')
    end as named_number
from (select code, case when length(text) <= {{ longest }} then text end as short from {{ texts }}) as texts
join {{ holders }} using (code)
