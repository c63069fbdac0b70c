"""Opens assemblies without a server, and names the real ones that tests read."""

from importlib.metadata import distribution
from pathlib import Path

from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.types.scope import Scope
from tests.support.debian import debian_package
from tests.support.dotnet import omnisharp_folder, reference_pack, runtime_folder, sdk_folder

ASP_NET = "Microsoft.AspNetCore.App"


def open_assembly(path):
    return Scope(Path(path), (), open_module).primary


def python_runtime():
    return Path(distribution("pythonnet").locate_file("pythonnet/runtime/Python.Runtime.dll"))


def _in(folder, *names):
    return [folder / f"{name}.dll" for name in names]


def mono_corlib():
    """A whole .NET Framework class library."""
    return debian_package("libmono-corlib4.5-dll") / "usr/lib/mono/4.5/mscorlib.dll"


def real_assemblies():
    """By where they come from."""
    sdk = sdk_folder()
    return {
        "runtime": _in(
            runtime_folder(),
            *("System.Private.CoreLib", "System.Text.Json", "System.Linq", "System.Linq.Expressions"),
            *("System.Collections.Immutable", "System.Net.Http", "System.Threading.Channels", "System.Memory"),
            *("System.Reflection.Metadata", "System.Runtime.Numerics", "System.Data.Common"),
        ),
        "reference pack": _in(reference_pack(), "System.Collections", "System.Runtime.InteropServices"),
        "ASP.NET Core": _in(
            runtime_folder(ASP_NET),
            *(
                "Microsoft.AspNetCore.Mvc.Core",
                "Microsoft.AspNetCore.Http.Abstractions",
                "Microsoft.AspNetCore.Routing",
            ),
            *("Microsoft.AspNetCore.Components", "Microsoft.Extensions.DependencyInjection.Abstractions"),
        ),
        "third party": [
            python_runtime(),
            *_in(sdk, "Newtonsoft.Json", "NuGet.Packaging"),
            *_in(omnisharp_folder(), "MediatR", "ICSharpCode.Decompiler", "System.Reactive", "OmniSharp.Abstractions"),
        ],
        "F#": _in(sdk / "FSharp", "FSharp.Core", "FSharp.Build", "FSharp.DependencyManager.Nuget"),
        "Visual Basic": [
            *_in(runtime_folder(), "Microsoft.VisualBasic.Core"),
            *_in(sdk / "Roslyn" / "bincore", "Microsoft.CodeAnalysis.VisualBasic"),
        ],
        ".NET Framework": _in(
            sdk / "Sdks" / "Microsoft.NET.Sdk" / "tools" / "net472",
            *("Microsoft.NET.Build.Tasks", "Microsoft.NET.HostModel", "Microsoft.Deployment.DotNet.Releases"),
        ),
    }
