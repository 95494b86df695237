-- One row for each distinct term of each value. A term is a word, with a space before it, or a trigram.
with trigrams as (
    select code, substring(text, position, 3) as term
    from (
        select code, text, unnest(generate_series(1, length(text) - 2)) as position
        from (
            select code, concat('^', replace(text, ' ', ''), '$') as text from {{ texts }} where length(text) <= {{ longest }}
        ) as short_texts
    ) as positions
)
select distinct code, term, left_n > 0 as is_left, right_n > 0 as is_right
from (select code, concat(' ', word) as term from {{ words }} union all select code, term from trigrams) as terms
join {{ holders }} using (code)
