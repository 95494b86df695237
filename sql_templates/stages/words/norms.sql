-- One row for each value: the sums of its words' and its trigrams' weights, its numbers and short codes in order, and
-- any suffix such as Jr.
with sums as (
    select
        code, sum(case when is_word then weight end) as word_norm, sum(case when not is_word then weight end) as trigram_norm
    from {{ terms }} join {{ rarities }} using (term) group by code
),
codes as (
    select
        code, string_split(string_agg(word, ' ' order by position, word), ' ') as numbers,
        max(case when regexp_matches(word, {{ ("^(" ~ GENERATIONS ~ ")$") | literal }}) then replace(word, 'n', '') end) as suffix
    from {{ words }}
    where {{ "false" if is_list else "regexp_matches(word, " ~ ("[0-9]|^([a-z]|[ivx]+|" ~ GENERATIONS ~ ")$") | literal ~ ")" }}
    group by code
)
select code, word_norm, trigram_norm, numbers, coalesce(suffix, '') as suffix from sums left join codes using (code)
