-- One row for each value of a field that has words, once its learned spellings are exchanged or dropped.
{% from "stages/words/_plain.sql" import plain, positions %}
with texts as (
    select code, {{ "text" if is_list else plain("text", accents) }} as text from {{ vocabulary }}
)
{% if spellings %}
select code, string_agg(coalesce(usual, word), ' ' order by position) as text
from (select code, position, list_extract(words, position) as word from {{ positions("texts") }}) as words
left join (values
    {% for variant, usual in spellings.items() %}
    ({{ variant | literal }}, {{ usual | literal }}){{ "," if not loop.last }}
    {% endfor %}
) as spellings(variant, usual) on variant = word
where coalesce(usual, word) <> ''
group by code
{% else %}
select * from texts where text <> ''
{% endif %}
