"""One module per output. Each returns file texts by their path in the checkout."""

import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from codegen.model import snake_case

PACKAGE = "generated/clrscope/generated"
NOTICE = "Generated from specs/ by `python -m codegen`. Do not edit."

_TEMPLATES = Environment(
    loader=PackageLoader("codegen"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["snake"] = snake_case
_TEMPLATES.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
_TEMPLATES.filters["cell"] = lambda text: text.replace("|", "\\|")


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(notice=NOTICE, **values)


def json_file(document: Any) -> str:
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"
