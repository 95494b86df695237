{# Whether a pair is in one of these blocks. #}
({% for block in blocks %}{{ block }}{{ " or " if not loop.last }}{% endfor %})
