-- One row: the distinct values on each side, and how many right ones each left one may meet, keep and be aligned with.
-- A long value takes longer to compare, and counts as one for every `words_in_a_value` words.
with sizes as (
    select count(case when left_n > 0 then 1 end) as left_values, count(case when right_n > 0 then 1 end) as right_values
    from {{ holders }}
)
select *
    {% for name, limit in (("may_meet", limits.met), ("may_keep", limits.kept), ("may_align", limits.aligned)) %}
    , least(greatest({{ limit.in_all }} // greatest(left_values, right_values, {{ "1" if loop.first else "by_words" }}), {{ limit.each }}), {{ limits.most }}) as {{ name }}
    {% endfor %}
from sizes cross join (select count(*) // {{ limits.words_in_a_value }} + 1 as by_words from {{ words }}) as lengths
