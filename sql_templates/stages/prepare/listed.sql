-- One row: the records whose value is among a side's codes, and those that have a value.
select count({{ listed }}) as listed, count(nullif(trim(cast({{ value }} as varchar)), '')) as filled from {{ rows }}
