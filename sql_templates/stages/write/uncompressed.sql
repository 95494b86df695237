-- An empty table whose text is quick to fetch for a few rows. Compressed, each would cost a whole block's dictionary.
create or replace table {{ table }} (
    {% for column, type in types.items() %}
    {{ column | name }} {{ type }}{{ " using compression uncompressed" if type == "VARCHAR" }}{{ "," if not loop.last }}
    {% endfor %}
)
