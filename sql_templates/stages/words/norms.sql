-- One row for each value: the sums of its words' and its trigrams' weights, and its text without spaces, if it is short.
with sums as (
    select
        code, sum(case when is_word then weight end) as word_norm, sum(case when not is_word then weight end) as trigram_norm
    from {{ terms }} join {{ rarities }} using (term) group by code
)
select code, word_norm, trigram_norm, run_together
from sums join {{ runs }} using (code)
