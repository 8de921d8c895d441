"""A template and its values to a page. Every value is escaped, so users' text stays text."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("conformal_shift", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = _embedded
    return environment.get_template(template).render(values)


def _embedded(image: bytes) -> str:
    return f"data:image/png;base64,{b64encode(image).decode()}"
