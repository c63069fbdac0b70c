# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.assemblies must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.assemblies import (
    AnalyzeAssemblyRequest,
    AnalyzeAssemblyResult,
    FindAssemblyByClassNameRequest,
    FindAssemblyByFileNameRequest,
    FoundAssembly,
    GetAssemblyInfoRequest,
    GetAssemblyInfoResult,
    OpenAssemblyRequest,
    OpenAssemblyResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import assemblies as handlers

find_assembly_by_class_name: Callable[[FindAssemblyByClassNameRequest, Call], FoundAssembly] = (
    handlers.find_assembly_by_class_name
)
find_assembly_by_file_name: Callable[[FindAssemblyByFileNameRequest, Call], FoundAssembly] = (
    handlers.find_assembly_by_file_name
)
open_assembly: Callable[[OpenAssemblyRequest, Call], OpenAssemblyResult] = handlers.open_assembly
get_assembly_info: Callable[[GetAssemblyInfoRequest, Call], GetAssemblyInfoResult] = handlers.get_assembly_info
analyze_assembly: Callable[[AnalyzeAssemblyRequest, Call], AnalyzeAssemblyResult] = handlers.analyze_assembly

BINDINGS = {
    "find_assembly_by_class_name": Binding(FindAssemblyByClassNameRequest, find_assembly_by_class_name),
    "find_assembly_by_file_name": Binding(FindAssemblyByFileNameRequest, find_assembly_by_file_name),
    "open_assembly": Binding(OpenAssemblyRequest, open_assembly),
    "get_assembly_info": Binding(GetAssemblyInfoRequest, get_assembly_info),
    "analyze_assembly": Binding(AnalyzeAssemblyRequest, analyze_assembly),
}
