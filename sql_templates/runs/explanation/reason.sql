-- One row if a left record has no link: why.
select reason from unlinked where cast(left_id as varchar) = {{ id | literal }}
