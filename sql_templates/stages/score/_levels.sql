{# The SQL of each kind of level in linkdb/model/levels.py. Both values are present, and they differ.

   NAME(level)           Whether they pass. Null counts as no.
   NAME_key(text, n)     In place of that, for a kind with `Join.ON_KEY`: the part that must be equal, or null for none.
   NAME_measure(level)   For a kind that `has_measure`. Its value is then the column `level.measure`.

   `level` has `argument`, and `left` and `right`, each with the columns `text` and `code`. `n` is the argument. #}

{# Damerau's distance is slow. One error leaves the first or the last half of a value as it was. #}
{% macro one_error(a, b) -%}
case when abs(length({{ a }}) - length({{ b }})) <= 1 and greatest(length({{ a }}), length({{ b }})) > 2 then
    case when left({{ a }}, (length({{ a }}) - 1) // 2) = left({{ b }}, (length({{ a }}) - 1) // 2)
        or right({{ a }}, (length({{ a }}) - 1) // 2) = right({{ b }}, (length({{ a }}) - 1) // 2)
    then case levenshtein({{ a }}, {{ b }}) when 1 then true when 2 then damerau_levenshtein({{ a }}, {{ b }}) = 1 end
end end
{%- endmacro %}

{% macro typo(level) %}{{ one_error(level.left.text, level.right.text) }}{% endmacro %}

{% macro edits(level) %}levenshtein({{ level.left.text }}, {{ level.right.text }}) <= {{ level.argument }}{% endmacro %}

{# A measure that is exactly the argument must pass, however it was rounded. #}
{% macro _reaches(level) %}{{ level.measure }} >= {{ (level.argument - 1e-9) | literal }}{% endmacro %}

{% macro jaro_winkler(level) %}{{ _reaches(level) }}{% endmacro %}
{% macro jaro_winkler_measure(level) -%}
jaro_winkler_similarity({{ level.left.text }}, {{ level.right.text }})
{%- endmacro %}

{% macro letters_key(text, n) -%}
nullif(regexp_replace(strip_accents({{ text }}), '[^\p{L}\p{N}\p{M}]', '', 'g'), '')
{%- endmacro %}

{% macro initial(level) -%}
{% set a, b = level.left.text, level.right.text %}
({{ a }} = left({{ b }}, 1) or {{ b }} = left({{ a }}, 1))
{%- endmacro %}

{% macro stem_key(text, n) %}nullif(left({{ text }}, greatest(length({{ text }}) - {{ n }}, 0)), ''){% endmacro %}

{% macro prefix_key(text, n) %}left({{ text }}, {{ n }}){% endmacro %}

{% macro contains(level) -%}
{% set a, b = level.left.text, level.right.text %}
(least(length({{ a }}), length({{ b }})) > 2 and (instr({{ a }}, {{ b }}) > 0 or instr({{ b }}, {{ a }}) > 0))
{%- endmacro %}

{% macro _words(side) %}string_split({{ side.text }}, ' '){% endmacro %}
{% macro tokens(level) %}{{ _reaches(level) }}{% endmacro %}
{% macro tokens_measure(level) -%}
{% set a, b = _words(level.left), _words(level.right) %}
len(list_intersect({{ a }}, {{ b }})) / cast(greatest(len({{ a }}), len({{ b }})) as double)
{%- endmacro %}

{# These read the pair's row of the field's table of neighbours, which has the name `level.measure`. #}
{% macro _neighbours(level, difference) -%}
({{ level.measure }}.difference <= {{ difference }} and {{ level.measure }}.similarity >= {{ (level.argument * SIMILARITY) | round | int }})
{%- endmacro %}
{% macro words(level) %}{{ _neighbours(level, 0) }}{% endmacro %}
{% macro more_words(level) %}{{ _neighbours(level, 1) }}{% endmacro %}
{% macro other_words(level) %}{{ _neighbours(level, 2) }}{% endmacro %}
{% macro contrasting_words(level) %}{{ _neighbours(level, 3) }}{% endmacro %}

{% macro junior_key(text, n) %}regexp_replace({{ text }}, ' ({{ GENERATIONS }})\b', '', 'g'){% endmacro %}

{% macro number_typo(level) %}{{ typo(level) }}{% endmacro %}

{% macro numbers_key(text, n) %}nullif(regexp_replace({{ text }}, '[0-9][^ ]*| ', '', 'g'), ''){% endmacro %}

{% macro spelling_key(text, n) %}{{ text }}{% endmacro %}

{# The argument is the table of nicknames. The measure is the two first words, if the rest is the same. #}
{% macro nickname(level) %}{{ level.measure }} in (select names from {{ level.argument }}){% endmacro %}
{% macro nickname_measure(level) -%}
{% set a, b = level.left.text, level.right.text %}
case when instr({{ a }}, ' ') = 0 then {{ a }} || ' ' || {{ b }}
    when substring({{ a }}, instr({{ a }} || ' ', ' ')) = substring({{ b }}, instr({{ b }} || ' ', ' '))
    then split_part({{ a }}, ' ', 1) || ' ' || split_part({{ b }}, ' ', 1) end
{%- endmacro %}

{# Soundex's classes of consonants, for the first letter too and to any length. A run of one class counts once. #}
{% macro sound_key(text, n) -%}
nullif(regexp_replace(
    translate({{ text }}, 'bfpvcgjkqsxzdtlmnraeiouyhw ''', 'bbbbccccccccddlmmr'), '(b)+|(c)+|(d)+|(l)+|(m)+|(r)+', '\1\2\3\4\5\6', 'g'
), '')
{%- endmacro %}

{% macro subset(level) -%}
{% set a, b = _words(level.left), _words(level.right) %}
(len({{ a }}) <> len({{ b }}) and len(list_intersect({{ a }}, {{ b }})) = least(len({{ a }}), len({{ b }})))
{%- endmacro %}

{% macro ends_key(text, n) %}split_part({{ text }}, ' ', 1) || ' ' || split_part({{ text }}, ' ', -1){% endmacro %}

{% macro mailbox_key(text, n) %}split_part({{ text }}, '@', 1){% endmacro %}

{% macro swapped(level) -%}
{% set other_left, other_right = level.argument %}
coalesce({{ level.left.text }} = {{ other_right.text }} or {{ level.right.text }} = {{ other_left.text }}, false)
{%- endmacro %}

{# A date's text is 1980-03-04. #}
{% macro day_month(level) -%}
{% set a, b = level.left.text, level.right.text %}
{{ a }} = concat(left({{ b }}, 5), right({{ b }}, 2), substring({{ b }}, 5, 3))
{%- endmacro %}

{% macro month_key(text, n) %}left({{ text }}, 7){% endmacro %}

{% macro year_key(text, n) %}left({{ text }}, 4){% endmacro %}

{% macro _distance(level) %}abs(cast({{ level.right.code }} as bigint) - {{ level.left.code }}){% endmacro %}

{% macro years(level) %}{{ _distance(level) }} <= {{ (level.argument * YEAR) | round(0, "ceil") | int }}{% endmacro %}

{% macro gap(level) %}{{ _distance(level) }} <= {{ level.argument }}{% endmacro %}

{% macro relative(level) -%}
{% set a, b = level.left.code, level.right.code %}
abs(cast({{ b }} as double) - {{ a }}) <= {{ level.argument | literal }} * greatest(abs({{ a }}), abs({{ b }}))
{%- endmacro %}

{% macro less(level) %}(abs({{ level.right.code }}) < abs({{ level.left.code }}) and {{ relative(level) }}){% endmacro %}

{% macro more(level) %}(abs({{ level.right.code }}) > abs({{ level.left.code }}) and {{ relative(level) }}){% endmacro %}

{# The haversine formula, on a sphere 12,742 km across. A point's text is its latitude, a space and its longitude. #}
{% macro _angle(side, part) %}radians(try_cast(split_part({{ side.text }}, ' ', {{ part }}) as double)){% endmacro %}
{% macro km(level) %}{{ level.measure }} <= {{ level.argument | literal }}{% endmacro %}
{% macro km_measure(level) -%}
{% set latitude1, longitude1 = _angle(level.left, 1), _angle(level.left, 2) %}
{% set latitude2, longitude2 = _angle(level.right, 1), _angle(level.right, 2) %}
12742 * asin(sqrt(greatest(least(
    power(sin(({{ latitude1 }} - {{ latitude2 }}) / 2), 2)
    + cos({{ latitude1 }}) * cos({{ latitude2 }}) * power(sin(({{ longitude1 }} - {{ longitude2 }}) / 2), 2), 1), 0)))
{%- endmacro %}

{% macro sql(level) %}{{ level.argument }}{% endmacro %}
