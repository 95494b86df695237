-- One row: how many left records were left unlinked between rivals.
select count(*) from {{ unlinked }} where reason = 'ambiguous'
