-- One row for each record, with its person.
select {{ "source || ':' || id" if is_stacked else "id" }} as left_id, cluster from clusters
