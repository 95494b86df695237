-- One row, if the expression can be computed for every record.
select count(distinct {{ expression }}) from {{ rows }}
