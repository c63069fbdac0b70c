"""Asks the SDK's own C# compiler what it would say after an upgrade.

A build's PDB names its sources and options, and holds what its generators wrote. So no MSBuild runs, and none of the
repository's code.
"""

import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple
from uuid import UUID

from clrscope.handlers.analysis.upgrades.bindings import BoundScope
from clrscope.handlers.analysis.upgrades.moves import Move
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.metadata.pdb import PortablePdb
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.projects.msbuild.snapshot import Snapshot
from clrscope.handlers.projects.msbuild.xml_reader import read_project_xml
from clrscope.handlers.toolchain.csharp import Compilation, compiled, require_sdk, runtime_of
from clrscope.handlers.toolchain.dotnet import EXECUTABLE
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables
from clrscope.handlers.types.frameworks import CORE_APP
from clrscope.handlers.types.project_frameworks import parse_framework

_COMPILATION_OPTIONS = UUID("b5feec05-8cd0-4a83-96da-466284bb4bd8")
_SOURCES = Path(__file__).parent / "checker"
_REFERENCES = (
    *("Collections", "Collections.Concurrent", "Collections.Immutable", "Console", "Linq", "Linq.Parallel", "Memory"),
    *("Private.CoreLib", "Runtime", "Runtime.Loader", "Text.Encoding.Extensions", "Text.Json"),
)
_SECONDS = 900
_FIRST_UNIFIED_MAJOR = 5
_LANGUAGE_AHEAD_OF_MAJOR = 4
""".NET 8 has C# 12."""
_MOVING_LANGUAGES = ("", "default", "latest", "latestmajor")
_CONFIG_NAMES = (".editorconfig", ".globalconfig")


class Diagnostic(NamedTuple):
    kind: Literal["error", "obsolete"]
    code: str
    message: str
    file: str
    line: int
    symbols: list[str]
    """The doc ids of what the place means now, the innermost first."""


class Verdict(NamedTuple):
    new: list[Diagnostic]
    present_errors: list[Diagnostic]
    """Those that are there without the upgrade, and may hide others."""


Job = dict[str, Any]
"""A `Project` of checker/Program.cs."""


def compiler_job(move: Move) -> Job | None:
    """None unless the build is C# with a portable PDB."""
    pdb = move.before.primary.symbols.pdb
    blob = next(pdb.custom_information(token_of(TableId.Module, 1), _COMPILATION_OPTIONS), b"") if pdb else b""
    words = blob.decode("utf-8", "replace").split("\0")
    options = dict(zip(words[::2], words[1::2], strict=False))
    if pdb is None or options.get("language") != "C#":
        return None
    settings = read_project_xml(move.project.path, {"TargetFramework": move.old.tfm}, Watch())
    defines, language = options.get("define", "").split(","), options.get("language-version", "latest")
    before = _side(move.before, move.old.tfm, defines, language)
    if move.new.tfm != move.old.tfm:
        major = _major(move.new.tfm)
        defines = [each for each in defines if not re.fullmatch(r"NET(COREAPP)?\d+_\d+", each)]
        defines += ["NET", f"NET{major}_0", *(f"NET{n}_0_OR_GREATER" for n in range(_FIRST_UNIFIED_MAJOR, major + 1))]
        if settings.get("LangVersion").lower() in _MOVING_LANGUAGES:
            language = max(language, f"{major + _LANGUAGE_AHEAD_OF_MAJOR}.0", key=version_key)
    sources = _sources(move, pdb)
    folders = {folder for each in sources for folder in Path(each["Path"]).parents}
    return {
        "Assembly": str(move.build.path),
        "Sources": sources,
        "OutputKind": options.get("output-kind", "DynamicallyLinkedLibrary"),
        "Switches": list(_switches(options, settings)),
        "Configs": [str(path) for each in folders for name in _CONFIG_NAMES if is_file(path := each / name)],
        "Before": before,
        "After": _side(move.after, move.new.tfm, defines, language),
    }


def _switches(options: dict[str, str], settings: Snapshot) -> Iterator[str]:
    """A PDB does not record what becomes of warnings, so that is read from the project."""
    yield f"-nullable:{options.get('nullable', 'disable')}"
    yield "-nowarn:1701,1702,8002"  # As the SDK does.
    if options.get("unsafe") == "True":
        yield "-unsafe"
    if settings.get("TreatWarningsAsErrors").lower() == "true":
        yield "-warnaserror"
    if settings.get("GenerateDocumentationFile").lower() == "true" or settings.get("DocumentationFile"):
        yield "-doc:unwritten.xml"
    lists = {"WarningsAsErrors": "warnaserror+", "WarningsNotAsErrors": "warnaserror-", "NoWarn": "nowarn"}
    for name, switch in lists.items():
        yield from (f"-{switch}:{code}" for code in re.findall(r"\w+", settings.get(name)))


def _major(tfm: str) -> int:
    """Also the warning level that the SDK sets."""
    target = parse_framework(tfm)
    return max(target.version[0] if target and target.family == CORE_APP else 0, _FIRST_UNIFIED_MAJOR - 1)


def _side(scope: BoundScope, tfm: str, defines: list[str], language: str) -> dict[str, Any]:
    return {
        "References": [str(each.api) for each in scope.bindings.values() if each.api],
        "Defines": list(filter(None, defines)),
        "LanguageVersion": language,
        "WarningLevel": _major(tfm),
    }


def _sources(move: Move, pdb: PortablePdb) -> list[dict[str, str]]:
    """The files as they are now, so that the lines are right after an edit."""
    built = move.project.sources_of(move.build)
    changes = built.changes()
    sources = [{"Path": str(path)} for path in changes.added if path.suffix.lower() == ".cs"]
    for document in pdb.documents:
        path = built.local_path(document)
        if path.suffix.lower() != ".cs" or not document.hash_algorithm or path in changes.deleted:
            continue
        is_generated = path.name.endswith(".g.cs") and not path.name.endswith(".GlobalUsings.g.cs")
        embedded = pdb.embedded_source(document) if is_generated or not is_file(path) else None
        if embedded is not None:
            sources.append({"Path": str(path), "Text": decode_text(embedded)})
        elif is_file(path):
            sources.append({"Path": str(path)})
    return sources


def ask_compiler(jobs: Sequence[Job], programs: Programs, monitor: Monitor) -> list[Verdict]:
    """Blocks. Raises DotnetNotFound or HostFailed."""
    sdk = require_sdk()
    roslyn, dotnet = sdk / "Roslyn" / "bincore", sdk.parents[1] / EXECUTABLE
    runtime = runtime_of(sdk)
    libraries = [roslyn / f"Microsoft.CodeAnalysis{each}.dll" for each in ("", ".CSharp")]
    names = [f"System.{each}" for each in _REFERENCES]
    checker = compiled(
        Compilation("ClrScope.UpgradeChecker", "exe", _SOURCES, runtime, names, libraries), programs, monitor
    )
    with tempfile.TemporaryDirectory(prefix="clrscope-upgrade-") as folder:
        request = Path(folder, "request.json")
        request.write_text(json.dumps(jobs), encoding="utf-8")
        command = [dotnet, "exec", "--runtimeconfig", roslyn / "csc.runtimeconfig.json", checker, roslyn, request]
        variables = dotnet_variables(dotnet) | {"DOTNET_gcServer": "0", "DOTNET_TieredPGO": "0"}
        finished = programs.run(list(map(str, command)), seconds=_SECONDS, monitor=monitor, env=variables)
    if finished.exit_code != 0:
        cause = finished.stderr.strip().partition("\n")[0][:300] or f"It took more than {_SECONDS} seconds."
        raise ToolError(ErrorCode.HOST_FAILED, f"The compiler did not finish. {cause}")
    verdicts = json.loads(finished.stdout)
    return [Verdict(_diagnostics(each["New"]), _diagnostics(each["PresentErrors"])) for each in verdicts]


def _diagnostics(printed: list[dict[str, Any]]) -> list[Diagnostic]:
    return [Diagnostic(**{key.lower(): value for key, value in each.items()}) for each in printed]
