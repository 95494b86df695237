-- Takes out of a stored table what it holds about these records or people.
delete from saved.main.{{ table }} where {{ key }} in (select {{ column }} from {{ rows }})
