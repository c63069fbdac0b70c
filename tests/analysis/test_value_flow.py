"""The stack simulation against what real compilers declared for the same bodies."""

import pytest

from clrscope.handlers.analysis.values.flow import MethodFlow
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.typesigs import VOID
from clrscope.handlers.types.scope import Scope
from tests.support.dotnet import runtime_folder, sdk_folder


@pytest.mark.parametrize(
    "locate",
    [
        lambda: runtime_folder() / "System.IO.Compression.dll",
        lambda: runtime_folder() / "System.Collections.Concurrent.dll",
        lambda: sdk_folder() / "FSharp" / "FSharp.Build.dll",
    ],
)
def test_the_stack_fits_its_declared_size_and_is_empty_at_each_return(locate):
    assembly = Scope(locate(), [], open_module).primary
    flows = [flow for each in assembly.types for flow in map(MethodFlow.of, each.methods) if flow]
    assert len(flows) > 300
    for flow in flows:
        for instruction in filter(flow.is_reachable, flow.instructions):
            depth = len(flow.stack_before(instruction))
            assert depth <= flow.body.max_stack, flow.method.name
            if instruction.opcode.name == "ret":
                assert depth == (flow.method.raw_signature.return_type != VOID), flow.method.name
