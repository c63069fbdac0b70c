"""One run of a real compiler, for a test that needs its own switches. Much quicker than a build."""

from tests.support.dotnet import reference_pack, run_dotnet, sdk_folder


def compile_library(output, sources, *switches, compiler="csc"):
    references = [f"-r:{reference_pack() / name}.dll" for name in ("System.Runtime", "Microsoft.VisualBasic.Core")]
    output.parent.mkdir(parents=True, exist_ok=True)
    program = sdk_folder() / "Roslyn" / "bincore" / f"{compiler}.dll"
    run_dotnet(program, "-t:library", "-debug:portable", f"-out:{output}", *references, *switches, *sources)
    return output
