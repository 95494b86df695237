{# A text's words, between single spaces, without accents, punctuation or a possessive 's. In Chinese each character is a word. #}
{% macro plain(text, accents) -%}
case when regexp_matches({{ text }}, '^[a-z0-9]+( [a-z0-9]+)*$') then {{ text }} else
    trim(regexp_replace(
        regexp_replace(
            case when regexp_matches({{ text }}, '[À-ỹ]')
                then translate({{ text }}, {{ accents.letters | literal }}, {{ accents.bare | literal }}) else {{ text }} end,
            '([㐀-鿿])|''s\b', ' \1 ', 'g'
        ),
        '[^\p{L}\p{N}\p{M}]+', ' ', 'g'
    )) end
{%- endmacro %}

{# One row for each word of a table of `code` and `text`, with its `position` in the list `words`. #}
{% macro positions(texts) -%}
(
    select code, words, unnest(generate_series(1, array_length(words))) as position
    from (select code, string_split(text, ' ') as words from {{ texts }}) as lists
) as positions
{%- endmacro %}
