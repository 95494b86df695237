{# A select list of all the columns, with other types for some. #}
* replace ({% for column, type in types.items() %}cast({{ column | name }} as {{ type }}) as {{ column | name }}{{ ", " if not loop.last }}{% endfor %})
