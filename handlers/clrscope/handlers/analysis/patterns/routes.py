"""An HTTP endpoint, whichever way it was declared."""

from typing import Literal, NamedTuple

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import MethodDef


class Route(NamedTuple):
    text: str | None
    """The whole route, or its known end if there is a `problem`. None if nothing is known, or nothing is there yet."""
    problem: str | None = None
    """Why the whole route cannot be known."""

    @property
    def whole(self) -> str | None:
        return None if self.problem else self.text

    def then(self, rest: "Route") -> "Route":
        """As ASP.NET Core joins a group's prefix to a pattern."""
        if rest.problem or rest.text is None:
            return rest
        text = rest.text if self.text is None else f"{self.text.rstrip('/')}/{rest.text.lstrip('/')}"
        return Route(text, self.problem)


ROOT = Route(None)


class Endpoint(NamedTuple):
    kind: Literal["controller", "minimalApi", "minimalApiGroup"]
    http_methods: tuple[str, ...] | None
    """Empty for any method, and None if they cannot be known."""
    route: Route
    handler: MethodDef | None
    """The method that runs: an action, a named method, or the one that the compiler made for a lambda."""
    controller: TypeDef | None = None
    """It may inherit the handler."""
    site: Site | None = None
    """The call that maps a minimal API."""
