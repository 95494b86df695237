-- One row for each two files: for each field, their witnesses that have it, and those that agree on it.
select count(*) as pairs
    {% for i in range(data.fields | length) %}
    , count(agrees{{ i }}) as compared{{ i }}, coalesce(sum(agrees{{ i }}), 0) as agreeing{{ i }}
    {% endfor %}
from {{ witnesses }}
join {{ data.left.table }} as l on l.linkdb_row = left_record
join {{ data.left.table }} as r on r.linkdb_row = right_record
where l.linkdb_source <> r.linkdb_source
group by least(l.linkdb_source, r.linkdb_source), greatest(l.linkdb_source, r.linkdb_source)
