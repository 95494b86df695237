-- One row for each person whom a list of values may describe, with their record that is most like it.
{% from "runs/index/_found.sql" import held_value, people_found %}

{% from "stages/score/_texts.sql" import text %}
{% from "stages/score/_plainly.sql" import weighed_plainly %}
{% macro agrees(i) %}{{ "left_text" if data.profiles[i].form == "text" else "l" }}{{ i }} = wanted{{ i }}{% endmacro %}
{% set fields = range(model.fields | length) %}
with near as (
{{ near }}
),
coded as (
    select *
    {% for i in fields %}
    {% if data.profiles[i].form == "text" %}
    , case when {{ agrees(i) }} then l{{ i }} when wanted{{ i }} is not null then -1 end as r{{ i }}, wanted{{ i }} as right_text{{ i }}
    {% else %}
    , wanted{{ i }} as r{{ i }}
    {% endif %}
    {% endfor %}
    from near
),
both_sides as materialized (
    select *
    {% for i in texts %}
    {% if data.profiles[i].form != "text" %}
    , {{ text(data, "left", i) }} as left_text{{ i }}, {{ text(data, "right", i) }} as right_text{{ i }}
    {% endif %}
    -- A record that has the value knows how rare it is.
    , coalesce(min({{ "marginal" if model.fields[i].parents else "agree" }}_bits{{ i }}) filter (where l{{ i }} = r{{ i }}) over (), one_record_bits) as right_bits{{ i }}
    {% endfor %}
    {% for i in respelled %}
    , (select text from (
        {% with vocabulary = "(select 0 as code, wanted%d as text from near limit 1)" % i, spellings = model.fields[i].spellings, is_list = model.fields[i].kind == "list" %}
        {% include "stages/words/respelled.sql" %}
        {% endwith %}

    )) as right_respelled{{ i }}
    {% endfor %}
    from coded
),
{{ weighed_plainly(scorer, nicknames) }},
weighed_records as (
    select 0 as asked, cluster, left_id as record, weight
    {% for i in fields %}
    , {{ held_value(data.profiles[i], i) }} as value{{ i }}, level{{ i }}, weight{{ i }}
    {% endfor %}
    from scored as held
),
{{ people_found(model, prior, most, least) }}
select * exclude (asked) from people_found order by rank
