-- One row for each reason why left records have no link.
select reason, count(*) as records from unlinked group by reason order by reason
