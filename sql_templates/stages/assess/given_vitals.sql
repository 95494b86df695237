-- One row for each of these vitals.
select measure, field, side, cast(value as double) as value, cast(records as double) as records
from (values
    {% for each in vitals %}
    ({{ each.measure | literal }}, {{ each.field | literal }}, {{ each.side | literal }}, {{ (each.value | string) | literal }}, {{ each.records }}){{ "," if not loop.last }}
    {% endfor %}
) as given (measure, field, side, value, records)
