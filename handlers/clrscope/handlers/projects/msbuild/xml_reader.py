"""Evaluates a project from its XML alone, in MSBuild's order: every property and import, then the items."""

import fnmatch
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from clrscope.handlers.base.files import Watch, is_file, is_folder, list_folder
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.projects.documents import Element, malformed, read_xml
from clrscope.handlers.projects.msbuild import sdk_defaults
from clrscope.handlers.projects.msbuild.conditions import Condition
from clrscope.handlers.projects.msbuild.expressions import Expander, UnsupportedError, with_slash
from clrscope.handlers.projects.msbuild.snapshot import ITEM_TYPES, Item, Snapshot, split_list
from clrscope.handlers.projects.paths import written_path

_WANTED_ITEMS = {name.lower() for name in (*ITEM_TYPES, "GlobalPackageReference", "Compile")}
_NOT_METADATA = ("include", "exclude", "update", "remove", "condition", "label")
_TOOLSET_PROPERTIES = ("$(msbuildtoolspath", "$(msbuildbinpath", "$(msbuildextensionspath", "$(vstoolspath")
_MAX_QUOTED_CHARS = 120


def read_project_xml(project: Path, settings: Mapping[str, str], watch: Watch) -> Snapshot:
    """`settings` are global properties. Raises InvalidProjectFile if the project or an import is malformed."""
    return _Reader(project, settings, watch).read()


class _Reader:
    def __init__(self, project: Path, settings: Mapping[str, str], watch: Watch) -> None:
        self._project = project
        self._watch = watch
        self._fixed = {name.lower(): value for name, value in settings.items()}
        self._properties = {
            "os": "Windows_NT" if sys.platform == "win32" else "Unix",
            **{name.lower(): value for name, value in os.environ.items()},
            **self._fixed,
            **_describe("msbuildproject", project),
            "msbuildprojectdirectory": str(project.parent),
            "msbuildprojectfile": project.name,
        }
        self._expander = Expander(self._properties, project.parent, watch)
        self._file = project
        self._imported = {project}
        self._depth = 0
        self._item_groups: list[tuple[Path, Element]] = []
        self._items: dict[str, list[Item]] = {}
        self._skipped: dict[str, None] = {}
        self._has_unknown_path = False
        self._uncertain: set[str] = set()
        """Properties that rest on one which only the SDK may define."""

    def read(self) -> Snapshot:
        root = read_xml(self._watch.add(self._project), "Project")
        named = [root.get("Sdk"), *(each.get("Name") for each in root.named("Sdk"))]
        named += [each.get("Sdk") for each in root.named("Import")]
        sdks = [name.partition("/")[0].lower() for name in split_list(";".join(named))]
        self._skipped |= {f"the SDK {sdk}": None for sdk in sdks if not sdk.startswith("microsoft.net.sdk")}
        build_props = self._import_nearest("Directory.Build.props")
        self._import_nearest("Directory.Packages.props")
        sdk_defaults.before_project(self._properties, self._project, sdks, build_props)
        self._enter(self._project)
        self._read_children(root)
        sdk_defaults.after_project(self._properties, self._project, sdks)
        self._import_nearest("Directory.Build.targets")
        for file, group in self._item_groups:
            self._enter(file)
            self._read_items(group)
        # NuGet's targets turn each of these into a reference with a central version.
        for item in self._items.pop("globalpackagereference", []):
            self._items.setdefault("packagereference", []).append(Item(item.identity, {}))
            self._items.setdefault("packageversion", []).append(item)
        self._items["sdk"] = [Item(sdk, {}) for sdk in sdks]
        properties = {name: unquote(value) for name, value in self._properties.items()}
        return Snapshot(properties, self._items, list(self._skipped), not (self._skipped or self._has_unknown_path))

    def _enter(self, file: Path) -> None:
        self._file = file
        self._properties |= _describe("msbuildthisfile", file)
        self._properties |= {"msbuildthisfiledirectory": with_slash(file.parent), "msbuildthisfile": file.name}

    def _skip(self, element: Element, text: str) -> None:
        self._skipped[f"{self._file.name} line {element.line}: {text[:_MAX_QUOTED_CHARS]}"] = None

    def _expand(self, element: Element, text: str) -> str:
        try:
            return self._expander.expand(text)
        except UnsupportedError:
            self._skip(element, text)
            return ""

    def _applies(self, element: Element) -> bool:
        if not (text := element.get("Condition")):
            return True
        # MSBuild takes a relative path from the importing file for these, and from the project for the rest.
        is_local = element.kind in ("import", "importgroup", "propertygroup")
        folder = self._file.parent if is_local else self._project.parent

        def exists(written: str) -> bool:
            return is_file(path := self._watch.add(written_path(folder, unquote(written)))) or is_folder(path)

        try:
            return Condition(text, self._expander.expand, exists).holds()
        except UnsupportedError:
            self._skip(element, text)
            return False

    def _read_children(self, parent: Element) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise malformed(self._file, parent.line, f"imports and choices nest more than {MAX_NESTING} deep")
        for element in parent.children:
            if element.kind == "itemgroup":
                self._item_groups.append((self._file, element))
            elif element.kind == "choose":
                if branch := next(filter(self._applies, element.children), None):
                    self._read_children(branch)
            elif element.kind == "propertygroup" and self._applies(element):
                self._read_properties(element)
            elif element.kind == "importgroup" and self._applies(element):
                self._read_children(element)
            elif element.kind == "import" and not element.get("Sdk"):
                self._has_unknown_path |= self._is_uncertain(element.get("Project") + element.get("Condition"))
                if self._applies(element):
                    self._read_import(element)
        self._depth -= 1

    def _is_uncertain(self, text: str) -> bool:
        names = re.findall(r"\$\((\w+)", text.lower())
        return any(name not in self._properties or name in self._uncertain for name in names)

    def _read_properties(self, group: Element) -> None:
        for element in filter(self._applies, group.children):
            if element.kind not in self._fixed:
                if self._is_uncertain(element.text):
                    self._uncertain.add(element.kind)
                self._properties[element.kind] = self._expand(element, element.text)

    def _read_import(self, element: Element) -> None:
        written = element.get("Project")
        if written.lower().startswith(_TOOLSET_PROPERTIES):
            return  # sdk_defaults stands in for these.
        for each in split_list(self._expand(element, written)):
            for path in self._matching_files(written_path(self._file.parent, unquote(each))):
                if is_file(self._watch.add(path)):
                    self._import(path)
                else:
                    self._skip(element, f"{written} does not exist")

    def _matching_files(self, pattern: Path) -> list[Path]:
        """Expands wildcards, one folder at a time."""
        if not any(sign in str(pattern) for sign in "*?"):
            return [pattern]
        found = [Path(pattern.anchor)]
        for part in pattern.parts[1:]:
            if part == "**":
                found = [Path(folder) for each in found for folder, _, _ in os.walk(self._watch.add(each))]
            elif "*" in part or "?" in part:
                listed = (path for each in found for path in list_folder(self._watch.add(each)))
                found = [path for path in listed if _matches(path.name, part)]
            else:
                found = [each / part for each in found]
        return sorted(filter(is_file, found))

    def _import_nearest(self, name: str) -> Path | None:
        stem = name.lower().replace(".", "")
        if self._properties.get(f"import{stem}", "").lower() == "false":
            return None
        chosen = self._properties.get(f"{stem}path")
        path = written_path(self._project.parent, chosen) if chosen else None
        path = path or self._expander.file_above(self._project.parent, name)
        if path and is_file(self._watch.add(path)):
            self._import(path)
        return path

    def _import(self, path: Path) -> None:
        if path not in self._imported:
            self._imported.add(path)
            importer = self._file
            self._enter(path)
            self._read_children(read_xml(path, "Project"))
            self._enter(importer)

    def _read_items(self, group: Element) -> None:
        wanted = [element for element in group.children if element.kind in _WANTED_ITEMS]
        for element in filter(self._applies, wanted if wanted and self._applies(group) else ()):
            items = self._items.setdefault(element.kind, [])
            if element.get("Include"):
                excluded = self._names(element, "Exclude")
                names = (name for name in self._included(element) if not any(_matches(name, each) for each in excluded))
                items += [Item(name, self._metadata(element)) for name in names]
            for pattern in self._names(element, "Remove"):
                items[:] = [item for item in items if not _matches(item.identity, pattern)]
                # What the SDK includes by itself is not among `items`.
                self._items.setdefault(f"removed{element.kind}", []).append(Item(pattern, {}))
            for pattern in self._names(element, "Update"):
                for item in items:
                    if _matches(item.identity, pattern):
                        item.metadata.update(self._metadata(element))

    def _names(self, element: Element, attribute: str) -> list[str]:
        text = self._expand(element, element.get(attribute))
        if "@(" in text:
            self._skip(element, text)
            return []
        return [unquote(name) for name in split_list(text)]

    def _included(self, element: Element) -> list[str]:
        names = []
        for name in self._names(element, "Include"):
            if "*" in name or "?" in name:
                paths = self._matching_files(written_path(self._project.parent, name))
                names += [os.path.relpath(path, self._project.parent) for path in paths]
            else:
                names.append(name)
        return names

    def _metadata(self, element: Element) -> dict[str, str]:
        written = {name: value for name, value in element.attributes.items() if name not in _NOT_METADATA}
        written |= {child.kind: child.text for child in filter(self._applies, element.children)}
        return {name: unquote(self._expand(element, value)) for name, value in written.items()}


def _describe(prefix: str, file: Path) -> dict[str, str]:
    return {f"{prefix}fullpath": str(file), f"{prefix}name": file.stem, f"{prefix}extension": file.suffix}


def _matches(name: str, pattern: str) -> bool:
    pattern = pattern.lower().replace("\\", "/").replace("[", "[[]")
    return fnmatch.fnmatchcase(name.lower().replace("\\", "/"), pattern)
