# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.packages must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.packages import FindAssemblyByNugetPackageRequest, FindAssemblyByNugetPackageResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import packages as handlers

find_assembly_by_nuget_package: Callable[
    [FindAssemblyByNugetPackageRequest, Call], FindAssemblyByNugetPackageResult
] = handlers.find_assembly_by_nuget_package

BINDINGS = {
    "find_assembly_by_nuget_package": Binding(FindAssemblyByNugetPackageRequest, find_assembly_by_nuget_package),
}
