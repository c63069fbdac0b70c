"""One tool call: what a handler may use, and what it leaves for the dispatcher."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from clrscope.generated.contract import Model
from clrscope.generated.models.shared import CacheArguments, Caveats
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.calls.catalogue import ToolSpec
from clrscope.handlers.resolve.context import Context

Arguments = TypeVar("Arguments", bound=Model)


@dataclass(kw_only=True)
class Call(Context):
    tool: ToolSpec
    request: Model
    page_budget: int = MAX_RESPONSE_CHARS - 2_000
    """Characters for a page's items. If the reply is still too long, the dispatcher runs again with fewer."""
    hints: list[str] = field(default_factory=list)
    links: dict[tuple[Path, str], None] = field(default_factory=dict)
    caveats: Caveats = field(default_factory=Caveats)

    def __post_init__(self) -> None:
        self.is_fresh = isinstance(self.request, CacheArguments) and self.request.no_cache

    def given(self, argument_set: type[Arguments]) -> Arguments | None:
        """The request as that argument set, with the spec's defaults. None if the tool does not use the set."""
        return self.request if isinstance(self.request, argument_set) else None

    def hint(self, tool: str) -> None:
        """Says that one of the spec's hints applies to this answer."""
        self.hints.append(tool)

    def link(self, assembly: Path, metadata_name: str) -> None:
        """Names a type on the page. It becomes a resource link if the spec has `links`."""
        self.links[assembly, metadata_name] = None
