"""A first call in a fresh process, then a second with other arguments, against a peer or our C# baseline."""

from statistics import geometric_mean, median

from clrscope.handlers.toolchain.dotnet import EXECUTABLE
from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.dotnet import dotnet_root, runtime_folder, sdk_folder
from tests.support.raw_server import CLRSCOPE, RawServer

_JSON, _CSHARP = "System.Text.Json.", "Microsoft.CodeAnalysis.CSharp."
# For each assembly, pairs of: types to list, search texts, bases, referenced types, and methods.
_SUBJECTS = {
    "System.Text.Json": (
        (_JSON + "JsonSerializer", _JSON + "Utf8JsonWriter"),
        ("Serialize", "Write"),
        (_JSON + "Serialization.JsonConverter", "System.IDisposable"),
        (_JSON + "JsonSerializerOptions", _JSON + "Utf8JsonWriter"),
        (_JSON + "JsonSerializer.Serialize", _JSON + "JsonDocument.Parse"),
    ),
    "System.Private.CoreLib": (
        ("System.String", "System.IO.Stream"),
        ("Parse", "Read"),
        ("System.IDisposable", "System.IO.Stream"),
        ("System.Threading.CancellationToken", "System.Text.StringBuilder"),
        ("System.String.Concat", "System.IO.File.ReadAllText"),
    ),
    "Microsoft.CodeAnalysis.CSharp": (
        (_CSHARP + "SyntaxFactory", _CSHARP + "CSharpCompilation"),
        ("Parse", "Visit"),
        (_CSHARP + "Syntax.ExpressionSyntax", _CSHARP + "Syntax.StatementSyntax"),
        (_CSHARP + "Syntax.ExpressionSyntax", _CSHARP + "CSharpCompilation"),
        (_CSHARP + "CSharpSyntaxTree.ParseText", _CSHARP + "CSharpCompilation.Create"),
    ),
}


def workload():
    """The assembly, the tool, and the arguments of its two calls."""
    for name, (listed, texts, bases, referenced, methods) in _SUBJECTS.items():
        folder = sdk_folder() / "Roslyn" / "bincore" if name.startswith("Microsoft") else runtime_folder()
        calls = [
            ("get_types_from_assembly", [{}, {"skip": 50}]),
            ("get_type_methods", [{"typeName": each, "maxItems": 50} for each in listed]),
            ("search_members", [{"nameContains": each} for each in texts]),
            ("find_implementations_of", [{"typeName": each} for each in bases]),
            ("find_references_to", [{"typeName": each} for each in referenced]),
            ("find_references_to", [{"typeName": each, "analysisDepth": "il"} for each in referenced]),
            (
                "get_method_calls",
                [dict(zip(("typeName", "methodName"), m.rsplit(".", 1), strict=True)) for m in methods],
            ),
        ]
        yield from ((folder / f"{name}.dll", tool, pair) for tool, pair in calls)


def _sample(command, path, tool, pair):
    with RawServer(command) as server:
        return *(server.timed(tool, assemblyPath=path, **arguments)[0] for arguments in pair), server.peak_mib()


def measure(options):
    other = options.peer or [dotnet_root() / EXECUTABLE, built_dll("ReflectionBaseline", "Release")]
    firsts, nexts, peaks = [], [], []
    for path, tool, pair in workload():
        runs = [[_sample(command, path, tool, pair) for command in (CLRSCOPE, other)] for _ in range(options.runs)]
        ours, theirs = ([median(each) for each in zip(*side, strict=True)] for side in zip(*runs, strict=True))
        firsts.append(ours[0] / theirs[0])
        nexts.append(ours[1] / theirs[1])
        peaks.append(ours[2])
        is_il = "analysisDepth" in pair[0]
        label = f"{path.stem}, {tool}{' (IL)' if is_il else ''}"
        first, second = (f"{ours[call] * 1000:.1f} against {theirs[call] * 1000:.1f} ms" for call in (0, 1))
        yield Row(label, ours[2], f"MiB; first {first}; next {second}")
        if is_il and path.stem == "System.Private.CoreLib":
            il_ratio = nexts[-1]
    yield Row("First call, geometric mean", geometric_mean(firsts), "times", 1.0)
    yield Row("Next call, geometric mean", geometric_mean(nexts), "times", 0.5)
    yield Row("Second IL reference search on System.Private.CoreLib", il_ratio, "times", 0.1)
    yield Row("Peak memory, any one assembly", max(peaks), "MiB", 200)
