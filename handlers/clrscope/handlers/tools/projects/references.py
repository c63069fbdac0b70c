"""What a project refers to besides packages: projects, files, shared frameworks and analyzers."""

import os
from pathlib import Path
from typing import Literal

from clrscope.generated.models.projects import AssemblyReference, ProjectReference
from clrscope.handlers.base.files import Watch, stamp_of
from clrscope.handlers.projects.msbuild.evaluator import EvaluatedProject
from clrscope.handlers.projects.msbuild.snapshot import Item
from clrscope.handlers.projects.paths import written_path


def is_missing(path: Path, watch: Watch) -> bool | None:
    """None leaves the key out."""
    return None if stamp_of(watch.add(path)) else True


def _declared(project: EvaluatedProject, item_type: str) -> list[Item]:
    """Over every target framework, without those that the SDK adds by itself."""
    items = (item for build in project.first_configuration for item in build.snapshot.items_of(item_type))
    own = (item for item in items if item.get("IsImplicitlyDefined").lower() != "true")
    return list({(item.identity, item.get("HintPath")): item for item in own}.values())


def project_references(project: EvaluatedProject, watch: Watch) -> list[ProjectReference]:
    linked = {written_path(project.path.parent, item.identity): item for item in _declared(project, "ProjectReference")}
    return [
        ProjectReference(
            name=path.stem,
            relative_path=item.identity.replace("\\", os.sep),
            full_path=str(path),
            is_missing=is_missing(path, watch),
            kind=_kind(item),
        )
        for path, item in linked.items()
    ]


def _kind(item: Item) -> Literal["analyzer", "analyzerAndLibrary", "buildOrder"] | None:
    is_library = item.get("ReferenceOutputAssembly").lower() != "false"
    if item.get("OutputItemType").lower() == "analyzer":
        return "analyzerAndLibrary" if is_library else "analyzer"
    return None if is_library else "buildOrder"


def assembly_references(project: EvaluatedProject, item_type: str, watch: Watch) -> list[AssemblyReference]:
    """`Reference` or `Analyzer` items. Either names a file, or a `Reference` an assembly with perhaps a hint."""
    found = []
    for item in _declared(project, item_type):
        is_file_name = item.identity.lower().endswith((".dll", ".exe", ".winmd"))
        written = item.get("HintPath") or (item.identity if is_file_name else "")
        path = written_path(project.path.parent, written) if written else None
        found.append(
            AssemblyReference(
                name=path.stem if path and is_file_name else item.identity.partition(",")[0].strip(),
                hint_path=item.get("HintPath").replace("\\", os.sep) or None,
                full_path=str(path) if path else None,
                is_missing=is_missing(path, watch) if path else None,
            )
        )
    return found


def framework_references(project: EvaluatedProject) -> list[str]:
    return [item.identity for item in _declared(project, "FrameworkReference")]
