{# The CTE `scored`, from a few pairs in `both_sides`, with no table but those. #}
{% from "stages/score/_weights.sql" import scored %}
{% macro weighed_plainly(scorer, nicknames) -%}
{% if nicknames %}
nicknames as (
{% with pairs = nicknames %}{% include "stages/words/nicknames.sql" %}{% endwith %}

),
{% endif %}
{% for i in scorer.neighbours %}
-- Here all words weigh the same, since their rarities are not stored.
words{{ i }} as (
    select
        left_code, right_code, cast({{ SIMILARITY }} * len(list_intersect(ours, theirs)) / sqrt(len(ours) * len(theirs)) as integer) as similarity,
        cast(not list_has_all(theirs, ours) as integer) + cast(not list_has_all(ours, theirs) as integer) as difference,
        count(*) over (order by len(list_intersect(ours, theirs)) desc) as rivals
    from (
        select distinct l{{ i }} as left_code, r{{ i }} as right_code,
            string_split(left_respelled{{ i }}, ' ') as ours, string_split(right_respelled{{ i }}, ' ') as theirs
        from both_sides
    ) as texts
),
{% endfor %}
{{ scored("both_sides", scorer) }}
{%- endmacro %}
