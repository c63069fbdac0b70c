"""The result of evaluating a project once, however that was done."""

from dataclasses import dataclass, field
from typing import NamedTuple

PROPERTIES = (
    "AssemblyName",
    "Configuration",
    "Configurations",
    "ManagePackageVersionsCentrally",
    "OutputType",
    "ProjectAssetsFile",
    "RestorePackagesPath",
    "RootNamespace",
    "TargetDir",
    "TargetFileName",
    "TargetFramework",
    "TargetFrameworkIdentifier",
    "TargetFrameworkVersion",
    "TargetFrameworks",
)
ITEM_TYPES = ("Analyzer", "FrameworkReference", "PackageReference", "PackageVersion", "ProjectReference", "Reference")


def split_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


class Item(NamedTuple):
    identity: str
    metadata: dict[str, str]
    """Under lower-case names."""

    def get(self, name: str) -> str:
        return self.metadata.get(name.lower(), "").strip()


@dataclass
class Snapshot:
    properties: dict[str, str]
    """Under lower-case names, like `items`."""
    items: dict[str, list[Item]]
    skipped: list[str] = field(default_factory=list)
    """What the XML reader met and could not evaluate."""
    knows_its_files: bool = True
    """False if MSBuild may read a file that the XML reader did not."""

    def get(self, name: str) -> str:
        return self.properties.get(name.lower(), "").strip()

    def items_of(self, item_type: str) -> list[Item]:
        return self.items.get(item_type.lower(), [])
