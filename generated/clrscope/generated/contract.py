# Generated from specs/ by `python -m codegen`. Do not edit.
"""The base of every model, and the record that ties a tool to its handler."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True, validate_by_name=True, extra="forbid")

    def to_wire(self) -> dict[str, Any]:
        """Required keys are always written, null or not. Optional keys are left out when None."""
        wire: dict[str, Any] = self.__pydantic_serializer__.to_python(self, exclude_defaults=True)
        return wire  # As model_dump gives it, which takes twice as long for a small shape.

    if not TYPE_CHECKING:  # Each shape that is extended declares its own type for this.

        def to_keys(self):
            """Unpack into a model whose shape extends this one's."""
            return self.__dict__


@dataclass(frozen=True)
class Binding:
    request: type[Model]
    handler: Callable[[Any, Any], Model | Awaitable[Model]]
