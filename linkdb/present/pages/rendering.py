"""HTML pages: each is one file, in which users' text stays text."""

from typing import Any

import jinja2

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("linkdb.present.pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, /, **values: Any) -> str:
    return _environment.get_template(template).render(values)
