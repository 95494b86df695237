-- One row for each new record, with the index's codes, and a place before all of the index's records.
select
    left_record, (select min(left_place) from {{ index.records }}) - left_place as left_place, left_sources
    {% for column in data.left_columns if column.startswith("left_block") %}
    , {{ column }}
    {% endfor %}
    {% for profile in index.state.profiles %}
    {% set i = loop.index0 %}
    {% if i in vocabularies %}
    , vocabulary{{ i }}.code as l{{ i }}
    {% else %}
    , try_cast(code{{ i }} as {{ "integer" if profile.no_code < 2 ** 31 else "bigint" }}) as l{{ i }}
    {% endif %}
    {% endfor %}
from {{ new }}
{% for i, table in vocabularies.items() %}
left join {{ table }} as vocabulary{{ i }} on vocabulary{{ i }}.text = text{{ i }}
{% endfor %}
