-- One row for each of a field's commonest spellings in either table. Ties are scattered, and not in alphabetical order.
select code, text, written, n from {{ codes }} order by n desc, code % 997, code, written limit {{ size }}
