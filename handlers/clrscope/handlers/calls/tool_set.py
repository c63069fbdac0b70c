"""Which tools the server lists: those of its profile, and the groups loaded since."""

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import is_inspect_only
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue

CORE_GROUP, LOADERS_GROUP, DEBUG_GROUP = "core", "loaders", "debug"


class ToolSet:
    def __init__(self, _: Services) -> None:
        self.allowed = [name for name in catalogue().groups if not (name == DEBUG_GROUP and is_inspect_only())]
        """The groups that may ever be listed."""
        self.start_with(next(iter(catalogue().profiles)))

    def start_with(self, profile: str) -> None:
        self.profile = profile
        self.groups = frozenset(catalogue().profiles[profile]).intersection(self.allowed)
        """The groups that are listed whole."""

    @property
    def instructions(self) -> str:
        return catalogue().profile_instructions.get(self.profile, catalogue().instructions)

    @property
    def can_grow(self) -> bool:
        return LOADERS_GROUP in self.groups

    def lists(self, tool: ToolSpec) -> bool:
        is_named = tool.name in catalogue().profiles[self.profile] and tool.group in self.allowed
        return is_named or tool.group in self.groups

    def listed(self) -> list[ToolSpec]:
        return [tool for tool in catalogue().tools.values() if self.lists(tool)]

    def require(self, name: str) -> ToolSpec:
        """A listed tool. Raises ToolNotLoaded for one that could be loaded, else ToolNotFound."""
        loadable = self.allowed if self.can_grow else ()
        known = {each.name: each for each in catalogue().tools.values() if each.group in loadable or self.lists(each)}
        if name not in known:
            close = nearest(name, known)
            message = f"There is no tool named '{name}'."
            raise ToolError(
                ErrorCode.TOOL_NOT_FOUND, message, recommended_params={"candidates": close} if close else None
            )
        tool = known[name]
        if not self.lists(tool):
            message = f"{name} is in the group '{tool.group}', which is not loaded."
            raise ToolError(ErrorCode.TOOL_NOT_LOADED, message, recommended_params={"groups": [tool.group]})
        return tool
