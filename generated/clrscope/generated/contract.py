# Generated from specs/ by `python -m codegen`. Do not edit.
"""The base of every model, and the record that ties a tool to its handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True, validate_by_name=True, extra="forbid")

    def to_wire(self) -> dict[str, Any]:
        """Required keys are always written, null or not. Optional keys are left out when None."""
        return self.model_dump(exclude_defaults=True)


@dataclass(frozen=True)
class Binding:
    request: type[Model]
    handler: Callable[[Any, Any], Model | Awaitable[Model]]
