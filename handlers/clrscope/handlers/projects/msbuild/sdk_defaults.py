"""The few things that the SDK's own props and targets decide, for when they cannot be run."""

from collections import defaultdict
from pathlib import Path

from clrscope.handlers.projects.assets import ASSETS_NAME
from clrscope.handlers.projects.msbuild.expressions import framework_identifier, framework_version, with_slash
from clrscope.handlers.projects.paths import written_path

_PROGRAM_SDKS = ("microsoft.net.sdk.web", "microsoft.net.sdk.worker", "microsoft.net.sdk.blazorwebassembly")


def _default(properties: dict[str, str], **values: str) -> None:
    for name, value in values.items():
        properties[name] = properties.get(name) or value


def before_project(properties: dict[str, str], project: Path, sdks: list[str], build_props: Path | None) -> None:
    """What is set after Directory.Build.props and before the project's own text."""
    if not sdks:
        return
    if properties.get("artifactspath"):
        _default(properties, useartifactsoutput="true")
    if properties.get("useartifactsoutput", "").lower() == "true":
        _default(properties, artifactspath=str((build_props or project).parent / "artifacts"))
        _default(properties, artifactsprojectname=project.stem)
        _default(properties, baseintermediateoutputpath=_artifacts_folder(properties, "obj"))
    if any(sdk in _PROGRAM_SDKS for sdk in sdks):
        _default(properties, outputtype="Exe")
    _default(
        properties,
        outputtype="Library",
        configurations="Debug;Release",
        configuration="Debug",
        platform="AnyCPU",
        assemblyname=project.stem,
        rootnamespace=project.stem.replace(" ", "_"),
    )


def _artifacts_folder(properties: dict[str, str], kind: str) -> str:
    is_shared = properties.get("includeprojectnameinartifactspaths", "").lower() == "false"
    return f"{with_slash(properties['artifactspath'])}{kind}/" + (
        "" if is_shared else f"{properties['artifactsprojectname']}/"
    )


def after_project(properties: dict[str, str], project: Path, sdks: list[str]) -> None:
    """What is set after the project's own text and before Directory.Build.targets."""
    _default(properties, configuration="Debug", platform="AnyCPU", outputtype="Exe", assemblyname=project.stem)
    if tfm := properties.get("targetframework"):
        _default(
            properties,
            targetframeworkidentifier=framework_identifier(tfm),
            targetframeworkversion=f"v{framework_version(tfm)}",
        )
    properties["outputpath"] = _output_path(properties, is_sdk_style=bool(sdks))
    properties["targetdir"] = str(written_path(project.parent, properties.get("outdir") or properties["outputpath"]))
    # On .NET, a program is a .dll with a native launcher beside it.
    is_exe = properties["outputtype"].lower().endswith("exe") and framework_identifier(tfm or "net") == ".NETFramework"
    _default(properties, targetname=properties["assemblyname"], targetext=".exe" if is_exe else ".dll")
    _default(properties, targetfilename=properties["targetname"] + properties["targetext"])
    restored = properties.get("msbuildprojectextensionspath") or properties.get("baseintermediateoutputpath") or "obj"
    _default(properties, projectassetsfile=str(written_path(project.parent, restored) / ASSETS_NAME))


def _output_path(properties: dict[str, str], *, is_sdk_style: bool) -> str:
    given = defaultdict(str, properties)
    tfm, runtime = given["targetframework"].lower(), given["runtimeidentifier"]
    if given["useartifactsoutput"].lower() == "true" and given["artifactspath"] and given["artifactsprojectname"]:
        pivots = (given["configuration"].lower(), tfm if given["targetframeworks"] else "", runtime.lower())
        base = given["baseoutputpath"] or _artifacts_folder(properties, given["artifactsbinoutputname"] or "bin")
        return with_slash(
            given["outputpath"] or with_slash(base) + (given["artifactspivots"] or "_".join(filter(None, pivots)))
        )
    platform = "" if given["platform"].lower() == "anycpu" else with_slash(given["platform"])
    path = with_slash(
        given["outputpath"] or with_slash(given["baseoutputpath"] or "bin") + platform + given["configuration"]
    )
    for part, switch in ((tfm, "appendtargetframeworktooutputpath"), (runtime, "appendruntimeidentifiertooutputpath")):
        if is_sdk_style and given[switch].lower() != "false":
            path += with_slash(part)
    return path
