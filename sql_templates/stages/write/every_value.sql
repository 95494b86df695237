-- One row for each table of a stored run, with a hash that needs all of its values.
{% for table in tables %}
select bit_xor(hash(*columns(*))) from stored.main.{{ table }}{{ " union all" if not loop.last }}
{% endfor %}
