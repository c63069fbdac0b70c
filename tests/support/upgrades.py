"""The MailUsers fixture, built against version 1 of a package, and the feed that also has version 2."""

import re
from pathlib import Path

from tests.support.builds import build, copy_fixture
from tests.support.dotnet import reference_pack, run_dotnet
from tests.support.feed import nupkg, write_config

_DIAGNOSTIC = re.compile(r"^(.+?\.cs)\((\d+),\d+\): (error|warning) (\w+): (.*)", re.MULTILINE)


def mail_dll(project, name="Mail"):
    return build("MailVersions", major=8) / project / f"bin/Debug/net8.0/{name}.dll"


def mail_packages():
    def library(name, version, project, dependencies=None):
        return nupkg(name, version, {f"lib/net8.0/{name}.dll": mail_dll(project, name).read_bytes()}, dependencies)

    pack = {f"ref/net8.0/{path.name}": path.read_bytes() for path in reference_pack(major=8).glob("*.dll")}
    return {
        "Mail.1.0.0": library("Mail", "1.0.0", "Old"),
        "Mail.2.0.0": library("Mail", "2.0.0", "New"),
        "Addon.1.0.0": library("Addon", "1.0.0", "Addon", {"Mail": "[1.0,2.0)"}),
        "Microsoft.NETCore.App.Ref.8.0.0": nupkg("Microsoft.NETCore.App.Ref", "8.0.0", pack),
    }


def mail_users(folder, feed, old="", new=""):
    """A copy, with `old` replaced by `new` in its settings."""
    repository = copy_fixture("MailUsers", folder)
    write_config(repository, {"main": feed})
    settings = repository / "Directory.Build.props"
    settings.write_text(settings.read_text().replace(old, new))
    return repository


def build_diagnostics(repository, major):
    """The places of a real build's errors and of its obsolete warnings, each as (file, line, code)."""
    packages = f"-p:RestorePackagesPath={repository.parent / 'packages'}"
    output = run_dotnet("build", "--disable-build-servers", packages, cwd=repository, major=major, check=False).stdout
    found = {"error": set(), "warning": set()}
    for file, line, kind, code, text in _DIAGNOSTIC.findall(output):
        if kind == "error" or " is obsolete" in text:
            found[kind].add((Path(file).relative_to(repository).as_posix(), int(line), code))
    assert found["error"] or "Build succeeded" in output, output
    return found["error"], found["warning"]


def plan_groups(answer):
    """By the first word of a group's title: each finding's text, with its places."""
    groups = {}
    for line in answer.get("lines", ()):
        if line.startswith("## "):
            findings = groups[line.split()[1]] = {}
        elif not line.startswith(" "):
            places = findings[line] = []
        elif located := re.fullmatch(r"  (.+):(\d[\d, ]*)", line):
            places += [(located[1], int(number)) for number in located[2].split(",")]
        else:
            places.append(line.strip())
    return groups


def coded_places(findings):
    return sorted((*place, text.split()[0]) for text, places in findings.items() for place in places)
