-- One row: for each field, the share of records that have it.
select {% for i in range(fields) %}count(w{{ i }}) / count(*){{ ", " if not loop.last }}{% endfor %} from {{ words }}
