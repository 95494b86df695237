{# Whether two values of field i are alike in one way. #}

{# For the tests that ask only whether this is the same for both values. #}
{% macro key(like, text) -%}
{% if like.test == "prefix" %}left({{ text }}, {{ like.argument | int }})
{%- elif like.test == "stem" %}nullif(left({{ text }}, greatest(length({{ text }}) - {{ like.argument | int }}, 0)), '')
{%- elif like.test in ("month", "year") %}left({{ text }}, {{ 7 if like.test == "month" else 4 }})
{%- elif like.test == "mailbox" %}split_part({{ text }}, '@', 1)
{%- else %}nullif(regexp_replace(strip_accents({{ text }}), '[^\p{L}\p{N}\p{M}]', '', 'g'), ''){% endif %}
{%- endmacro %}

{% macro similarity(i) %}jaro_winkler_similarity(left_text{{ i }}, right_text{{ i }}){% endmacro %}

{% macro shared_words(i) -%}
{% set l, r = "string_split(left_text" ~ i ~ ", ' ')", "string_split(right_text" ~ i ~ ", ' ')" %}
len(list_intersect({{ l }}, {{ r }})) / cast(greatest(len({{ l }}), len({{ r }})) as double)
{%- endmacro %}

{% macro kilometres(i) -%}
{% set parts = [] %}
{% for side in ("left", "right") %}{% for part in (1, 2) %}
{% set _ = parts.append("radians(try_cast(split_part(" ~ side ~ "_text" ~ i ~ ", ' ', " ~ part ~ ") as double))") %}
{% endfor %}{% endfor %}
12742 * asin(sqrt(greatest(least(power(sin(({{ parts[0] }} - {{ parts[2] }}) / 2), 2)
    + cos({{ parts[0] }}) * cos({{ parts[2] }}) * power(sin(({{ parts[1] }} - {{ parts[3] }}) / 2), 2), 1), 0)))
{%- endmacro %}

{# The measures that several of a field's levels may grade, each computed once, and only where the values differ. #}
{% macro measures(i, likes) -%}
{% for test, measure in (("jaro_winkler", similarity), ("tokens", shared_words), ("km", kilometres)) %}
{% if test in likes | map(attribute="test") %}
    , case when l{{ i }} <> r{{ i }} then {{ measure(i) }} end as {{ test }}{{ i }}
{% endif %}
{% endfor %}
{%- endmacro %}

{% macro alike(i, like) -%}
{% set l, r = "left_text" ~ i, "right_text" ~ i %}
{% if like.test in ("jaro_winkler", "tokens") %}{{ like.test }}{{ i }} >= {{ (like.argument - 1e-9) | literal }}
{%- elif like.test == "km" %}km{{ i }} <= {{ like.argument | literal }}
{%- elif like.test == "typo" %}
{# Damerau's distance is slow. One error leaves the first or the last half of a value as it was. #}
{% set half = "(length(" ~ l ~ ") - 1) // 2" %}
case when abs(length({{ l }}) - length({{ r }})) <= 1 and greatest(length({{ l }}), length({{ r }})) > 2
            then case when left({{ l }}, {{ half }}) = left({{ r }}, {{ half }}) or right({{ l }}, {{ half }}) = right({{ r }}, {{ half }})
                then case levenshtein({{ l }}, {{ r }}) when 1 then true when 2 then damerau_levenshtein({{ l }}, {{ r }}) = 1 end
            end end
{%- elif like.test == "edits" %}levenshtein({{ l }}, {{ r }}) <= {{ like.argument | int }}
{%- elif like.test == "initial" %}({{ l }} = left({{ r }}, 1) or {{ r }} = left({{ l }}, 1))
{%- elif like.test == "contains" %}(least(length({{ l }}), length({{ r }})) > 2 and (instr({{ l }}, {{ r }}) > 0 or instr({{ r }}, {{ l }}) > 0))
{%- elif like.test == "swapped" %}coalesce({{ l }} = right_text{{ like.argument }} or {{ r }} = left_text{{ like.argument }}, false)
{%- elif like.test == "day_month" %}{{ l }} = concat(left({{ r }}, 5), right({{ r }}, 2), substring({{ r }}, 5, 3))
{%- elif like.test == "relative" %}abs(cast(r{{ i }} as double) - l{{ i }}) <= {{ like.argument | literal }} * greatest(abs(l{{ i }}), abs(r{{ i }}))
{%- elif like.test in ("years", "gap") %}abs(cast(r{{ i }} as bigint) - l{{ i }}) <= {{ (like.argument * (365.25 if like.test == "years" else 1)) | round(0, "ceil") | int }}
{%- elif like.test == "sql" %}{{ like.argument }}
{%- else %}{{ key(like, l) }} = {{ key(like, r) }}{% endif %}
{%- endmacro %}
