-- One row for each left value and each right one that is the same, or that is similar by its rare words.
-- `similarity` is the mean of two cosines, of aligned words and of trigrams. `difference` is 0 if all words are aligned,
-- 1 if one value has more, 2 if each has others, and 3 if those contrast, or one is a suffix. `rivals` counts the right
-- records that are at least as near. Two names are no neighbours if only one has a suffix.
with sides as (
    select
        left_code, right_code, sum(aligned) / 2e0 as aligned,
        sum(case when is_left then unaligned else 0 end) as left_rest, sum(case when is_left then 0 else unaligned end) as right_rest,
        count(*) = 2 and bit_and(classes) > 0 as contrasts, bool_or(has_suffix) as has_suffix
    from {{ aligned }} group by left_code, right_code
),
words as (
    select
        left_code, right_code, by_trigrams,
        coalesce(contrasts or has_suffix, false) or coalesce(
            -- Flat 2, 3 High Street is not Flat 3, 2 High Street, although it is 3 High Street, Flat 2.
            l.numbers <> r.numbers and list_sort(l.numbers) = list_sort(r.numbers)
            and instr(r.run_together, l.named_number) = 0 and instr(l.run_together, r.named_number) = 0, false
        ) as contrasts,
        of_words + coalesce(aligned, 0) as common,
        coalesce(left_rest, left_norm - of_words) as left_rest, coalesce(right_rest, right_norm - of_words) as right_rest
    from {{ cosines }}
    left join sides using (left_code, right_code)
    left join (select * from {{ runs }} where numbers is not null) as l on l.code = left_code
    left join (select * from {{ runs }} where numbers is not null) as r on r.code = right_code
    {% if is_name %}
    where not coalesce(has_suffix, false)
    {% endif %}
),
compared as (
    select *, coalesce(common / nullif(sqrt((common + left_rest) * (common + right_rest)), 0), 0) as by_words from words
),
similar_values as (
    select
        left_code, right_code,
        cast(floor({{ SIMILARITY }} * (by_words + coalesce(by_trigrams, by_words)) / 2 + 0.5e0) as integer) as similarity,
        case when contrasts then 3 else cast(left_rest > 0 as integer) + cast(right_rest > 0 as integer) end as difference
    from compared
    union all
    select code, code, {{ SIMILARITY }}, 0 from {{ holders }} where left_n > 0 and right_n > 0
)
select
    left_code, right_code, similarity, difference,
    cast(greatest(
        sum(counted_n) over (partition by left_code order by {{ difference_cost }} * difference - similarity) - {{ own_records }}, 1
    ) as integer) as rivals
from similar_values join {{ holders }} on code = right_code
where similarity >= {{ (least * SIMILARITY) | round | int }}
