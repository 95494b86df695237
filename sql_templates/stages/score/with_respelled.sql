-- One row for each record of a side, with these fields' texts in their learned spellings.
select
    records.*{% if outdated %} exclude ({% for i in outdated %}{{ side }}_respelled{{ i }}{{ ", " if not loop.last }}{% endfor %}){% endif +%}
    {% for i in texts %}
    , texts{{ i }}.text as {{ side }}_respelled{{ i }}
    {% endfor %}
from {{ records }} as records
{% for i, table in texts.items() %}
left join {{ table }} as texts{{ i }} on texts{{ i }}.code = {{ side[0] }}{{ i }}
{% endfor %}
