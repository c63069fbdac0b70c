"""What resolving needs from whoever asks."""

import os
from dataclasses import dataclass, field

from clrscope.handlers.base.files import Watch
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services


@dataclass
class Context:
    services: Services
    monitor: Monitor
    is_fresh: bool = False
    """Read the files again instead of using what is kept."""
    inputs: Watch = field(default_factory=Watch)
    """The files that were asked about. A continuation token dies when one changes."""

    @lazy
    def workspace_prefix(self) -> str:
        """What a path inside the workspace starts with."""
        return os.path.join(self.services.options.workspace_root, "")  # noqa: PTH118 - ends in a separator
