-- The one row of runs/index/wanted, written out.
{% set types = {"text": "varchar", "date": "integer", "number": "bigint"} %}
select
    {% for value in values %}
    cast({{ value | literal }} as {{ types[profiles[loop.index0].form] }}) as wanted{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
