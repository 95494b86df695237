-- One row for each text of a field, with its code. New texts take the codes after the last.
with held as materialized (select distinct l{{ i }} as code, left_text{{ i }} as text from {{ records }} where l{{ i }} is not null)
select * from held
union all
select cast((select coalesce(max(code), 0) from held) + row_number() over (order by text) as integer), text
from (select distinct text{{ i }} as text from {{ new }} where text{{ i }} is not null) as texts anti join held using (text)
