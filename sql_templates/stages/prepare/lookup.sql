{# A text column's value. Words compare without regard to case. #}
(select min(linkdb_value) from {{ lookup }} where linkdb_raw = {{ column | name }}){{ " collate nocase" if caseless }}
