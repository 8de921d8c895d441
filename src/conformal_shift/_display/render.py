"""A template and its values to a page. Every value is escaped, so users' text stays text."""

import json
from base64 import b64encode
from math import isfinite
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


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(_plain(record), indent=1, ensure_ascii=False) + "\n"


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_plain(part) for part in value]
    return None if isinstance(value, float) and not isfinite(value) else value


def _embedded(image: bytes) -> str:
    return f"data:image/png;base64,{b64encode(image).decode()}"
