"""How often each module with symbols has been loaded, as a plug-in is when it is reloaded."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

_MAX_IDLE_STOPS = 50


@dataclass
class Loads:
    by_path: Counter[Path] = field(default_factory=Counter)
    idle_stops: int = 0
    """At the start of a method, where the program halted only in case a second copy would be loaded."""

    def add(self, path: Path) -> int:
        """Returns how many have that name. One that is loaded from memory has only its assembly's name for a path."""
        path = path if path.is_absolute() else Path(f"{path}.dll")
        self.by_path[path] += 1
        return self.of(path.name)

    def of(self, module: str) -> int:
        return sum(count for path, count in list(self.by_path.items()) if path.name == module)

    @property
    def awaits_copies(self) -> bool:
        """Each call of a method that is watched for copies halts the program, so a busy one ends the wait."""
        return self.idle_stops < _MAX_IDLE_STOPS

    @property
    def repeats(self) -> Counter[str]:
        """Loads of a file that had been loaded before, by its name. netcoredbg forgets those copies at once."""
        found: Counter[str] = Counter()
        for path, count in list(self.by_path.items()):
            found[path.name] += count - 1 if path.is_absolute() else 0
        return +found

    @property
    def repeated_in_memory(self) -> list[str]:
        return [path.name for path, count in list(self.by_path.items()) if count > 1 and not path.is_absolute()]

    @property
    def state(self) -> object:
        """Changes whenever breakpoints may have to be bound in another way."""
        return self.by_path.total() - len({path.name for path in self.by_path}), self.awaits_copies
