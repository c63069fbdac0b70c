"""One tool call: what a handler may use, and what it leaves for the dispatcher."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clrscope.handlers.base.files import Watch
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.tools.support.catalogue import ToolSpec


@dataclass
class Call:
    tool: ToolSpec
    arguments: dict[str, Any]
    """Normalised and valid, under their wire names, with no defaults filled in."""
    services: Services
    monitor: Monitor
    page_budget: int = MAX_RESPONSE_CHARS - 2_000
    """Characters for a page's items. If the reply is still too long, the dispatcher runs again with fewer."""
    inputs: Watch = field(default_factory=Watch)
    """The files that were asked about. A continuation token dies when one changes."""
    consulted: list[Watch] = field(default_factory=list)
    """Other files that the answer rests on. A cached response dies when one of these changes too."""
    is_cacheable: bool = True
    hints: list[str] = field(default_factory=list)
    links: dict[tuple[Path, str], None] = field(default_factory=dict)
    additions: dict[str, Any] = field(default_factory=dict)
    """Values for the payload keys under `adds` in the tool's argument sets."""

    def hint(self, tool: str) -> None:
        """Says that one of the spec's hints applies to this answer."""
        self.hints.append(tool)

    def link(self, assembly: Path, metadata_name: str) -> None:
        """Names a type on the page. It becomes a resource link if the spec has `links`."""
        self.links[assembly, metadata_name] = None
