"""The uses that find_usages lists, and those of Roslyn's semantic model (tests/oracle/RoslynUsages)."""

import re
from collections import defaultdict
from pathlib import Path

from tests.support.assemblies import ASP_NET
from tests.support.builds import run_oracle
from tests.support.dotnet import reference_pack


def sections(data):
    """By heading without its count: the (file, line, text) of each entry of a compact reply."""
    found, entries, file = {}, [], None
    for line in data.get("lines", ()):
        if line.endswith(":") and not line.startswith(" "):
            entries = found[re.sub(r"( \(.*\))?:$", "", line)] = []
        elif not line.startswith(" "):
            file = line
        elif match := re.fullmatch(r" +([\d, ]+): (.*)", line):
            entries += [(file, int(number), match[2]) for number in match[1].split(",")]
        else:
            entries.append((file, None, line.strip()))
    return found


def roslyn_uses(root, builds, defines=()):
    """By assembly and doc id, each (file, line) that uses it. `builds` maps a project's folder to its assembly."""
    framework = [*reference_pack().glob("*.dll"), *reference_pack(ASP_NET).glob("*.dll")]
    packages = {path.name: path for dll in builds.values() for path in dll.parent.glob("*.dll")}
    projects = []
    for folder, dll in builds.items():
        written = [path for path in folder.rglob("*.cs") if not {"bin", "obj"} & set(path.relative_to(folder).parts)]
        sources = [*written, next(folder.glob("obj/**/*.GlobalUsings.g.cs"), None)]
        is_seen = {path.name for path in dll.parent.glob("*.dll") if path != dll}
        is_seen |= set(re.findall(r'([\w.]+\.dll)"', dll.with_suffix(".deps.json").read_text())) - {dll.name}
        projects.append(
            {
                "name": dll.stem,
                "sources": [str(path) for path in sources if path],
                "references": [*map(str, framework), *(str(packages[name]) for name in is_seen if name in packages)],
                "defines": list(defines),
            }
        )
    uses = defaultdict(set)
    for each in run_oracle("RoslynUsages", stdin=projects):
        uses[each["home"], each["id"]].add((Path(each["file"]).relative_to(root).as_posix(), each["line"]))
    return uses
