{# The code of a category that has its own m. #}
(select min(code) from {{ labels }} where label = {{ label | literal }})
