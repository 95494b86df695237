-- One row for each distinct term of each value. A term is a word, with a space before it, or a trigram.
with trigrams as (
    select code, run_together, position, substring(run_together, position, 3) as term, is_left, is_right
    from (select *, unnest(generate_series(1, length(run_together) - 2)) as position from {{ runs }}) as positions
)
select code, term, is_left, is_right from trigrams where instr(run_together, term) = position
union all
select code, concat(' ', word), is_left, is_right from {{ words }} join {{ runs }} using (code)
