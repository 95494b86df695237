-- One row: for each field, the share of its values that have several words, in the table where that is least.
select {% for i in range(fields) %}min(share{{ i }}){{ ", " if not loop.last }}{% endfor %}

from (
    select {% for i in range(fields) %}coalesce(avg(cast(instr(w{{ i }}, '  ') > 0 as integer)), 0) as share{{ i }}{{ ", " if not loop.last }}{% endfor %}

    from {{ words }} group by side
) as sides
