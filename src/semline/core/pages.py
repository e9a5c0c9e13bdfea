"""HTML and SVG from the packaged templates. Every value is escaped, so file names stay text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("semline"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
