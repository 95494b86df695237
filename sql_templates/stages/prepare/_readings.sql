{# What a piece of text means. A pattern guards each cast, since casts also accept "12E3" and "55-1-2". #}

{# Text without what systems disagree on: case, spacing, Unicode form, and a whole number's zeros, unless they may be thousands. #}
{% macro folded(text) -%}
{% set typeset = "ς‘’‐‑–—−ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９．，－／" %}
{% set typed = "σ''''-----abcdefghijklmnopqrstuvwxyz0123456789.,-/" %}
{% set lowered -%}
trim(replace(lower(regexp_replace(
            regexp_replace(nfc_normalize({{ text }}), '[\p{Cf}\x00]', '', 'g'), '[\s\p{Z}]+', ' ', 'g'
        )), 'ß', 'ss'))
{%- endset %}
case
        when regexp_matches({{ text }}, '^[!-~]+( [!-~]+)*$') then lower({{ text }})
        when not regexp_matches({{ text }}, '[{{ typeset }}Ａ-Ｚ]') then {{ lowered }}
        else translate({{ lowered }}, '{{ typeset }}', '{{ typed }}')
    end
{%- endmacro %}

{# A letter is a-z, or anything past Latin-1's signs that is no currency: the class of all letters takes milliseconds to compile. #}
{% macro compact(text) -%}
case
        when {{ text }} like '%.' and regexp_matches({{ text }}, '^([a-z]|[^ -¿₠-₿])+[.]$') then replace({{ text }}, '.', '')
        when {{ text }} not like '0%' and {{ text }} not like '%.0%' and {{ text }} not like '% %' then {{ text }}
        when regexp_matches({{ text }}, '^[0-9]+([.](00?|0000+))?$|^[0-9]{4,}[.]000$') then regexp_extract({{ text }}, '^0*([0-9]+)', 1)
        when regexp_matches({{ text }}, '^-[0-9]+[.](00?|0000+)$') then regexp_extract({{ text }}, '^-[0-9]+', 0)
        when regexp_matches({{ text }}, '^(-?[0-9]+( [0-9]{3,4})+([.,][0-9]+)?|[a-z]*[0-9][a-z0-9]{0,3} [a-z0-9]{2,3})$')
            then replace({{ text }}, ' ', '')
        else {{ text }}
    end
{%- endmacro %}

{% macro as_number(text, decimal) -%}
{% set group = "," if decimal == "." else "." %}
case when {{ text }} between ':' and '~' then null when regexp_matches({{ text }},
            '^[-+]?[$£€]? ?(([0-9]{1,15}|[1-9][0-9]{0,2}([{{ group }}][0-9]{3}){1,4})([{{ decimal }}][0-9]*)?|[{{ decimal }}][0-9]+)(e-[0-9]+|e[+][0-9]{1,2})? ?[$£€%]?$|^-?[1-9][{{ decimal }}][0-9]+e[0-9]{1,2}$')
        then try_cast(translate({{ text }}, '{{ decimal }}{{ group }}$£€% ', '.') as double) end
{%- endmacro %}

{# What R, SAS, Stata, databases and spreadsheets write for a missing value, and could be nothing else. #}
{% macro is_blank(text) -%}
({{ text }} in ('', '-', '?', '<na>', 'n/a', '\n', '#n/a', '#na', '#value!', '#null!', '#div/0!', '#ref!', '#name?', '#num!')
    or ({{ text }} like '.%' and regexp_matches({{ text }}, '^[.][a-z_]?$')))
{%- endmacro %}

{# These too, unless they are names. #}
{% macro is_word_marker(text) %}{{ text }} in ('na', 'nan', 'nat', 'null', 'none'){% endmacro %}

{% macro is_marker(text) %}({{ is_blank("lower(" ~ text ~ ")") }} or {{ is_word_marker("lower(" ~ text ~ ")") }}){% endmacro %}

{# An id without what a spreadsheet or pandas may add or take away: 7, 007 and 7.0 are all 7. #}
{% macro plain_id(text) %}regexp_replace({{ text }}, '^(-?)0*([0-9]+)(?:[.]0*)?$', '\1\2'){% endmacro %}

{# The one spelling of a value that is no date. It reads the column `value`, which is its number if it is one. #}
{% macro spelled(kind, text, words) -%}
case when value = floor(value) and abs(value) < 1e15 then cast(cast(value as bigint) as varchar)
            else coalesce(cast(value as varchar),
        {%- if kind == "list" %} array_to_string(list_sort(regexp_extract_all(replace({{ text }}, ' ', ''), '[^,;|\[\]''"]+')), ' ')
        {%- elif kind == "point" %} array_to_string(regexp_extract_all({{ text }}, '-?[0-9.]+(?:e-[0-9]+)?'), ' ')
        {%- elif kind == "text" %} trim(regexp_replace({{ words }}, '[ ,.;/-]+', ' ', 'g'))
        {%- else %} {{ text }}{% endif %}) end
{%- endmacro %}
