-- One row: for each field, the share of records in which field i holds its words, in the table where that is least.
select {% for j in range(fields) %}min(share{{ j }}){{ ", " if not loop.last }}{% endfor %}

from (
    select {% for j in range(fields) %}coalesce(avg(cast(instr(w{{ i }}, w{{ j }}) > 0 as integer)), 0) as share{{ j }}{{ ", " if not loop.last }}{% endfor %}

    from {{ words }} group by side
) as sides
