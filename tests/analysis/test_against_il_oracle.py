"""IL, bindings and virtual slots of real assemblies, against System.Reflection.Metadata and the runtime itself."""

import re
from collections import defaultdict
from functools import lru_cache

import pytest

from clrscope.handlers.analysis.il.calls import member_uses
from clrscope.handlers.analysis.il.user_code import is_moved_code, parts_of, state_machine_of, user_method
from clrscope.handlers.analysis.search.code_search import target_name
from clrscope.handlers.analysis.search.inheritance import implementations_in
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.metadata.opcodes import Operand
from clrscope.handlers.metadata.operands import all_operands
from clrscope.handlers.metadata.schema import TableId, row_of
from clrscope.handlers.metadata.typesigs import ArrayType
from clrscope.handlers.types.references import MemberReference
from tests.support.assemblies import open_assembly
from tests.support.builds import run_oracle
from tests.support.dotnet import omnisharp_folder, runtime_folder, sdk_folder

FOLDERS = {
    "System.Private.CoreLib": runtime_folder,
    "System.Text.Json": runtime_folder,
    "System.Linq": runtime_folder,
    "System.Net.Http": runtime_folder,
    "System.Collections.Immutable": runtime_folder,
    "Microsoft.VisualBasic.Core": runtime_folder,  # Visual Basic
    "Microsoft.AspNetCore.Routing": lambda: runtime_folder("Microsoft.AspNetCore.App"),
    "Newtonsoft.Json": sdk_folder,
    "FSharp.Build": lambda: sdk_folder() / "FSharp",  # F#
    "OmniSharp.Roslyn.CSharp": omnisharp_folder,
}
MADE = re.compile(r"<.*>[bdg]|<>[cOo]|Async\w*MethodBuilder")


def opened(name):
    return open_assembly(FOLDERS[name]() / f"{name}.dll")


@lru_cache(maxsize=1)
def bodies(name):
    return {each["row"]: each for each in run_oracle("IlDump", "bodies", FOLDERS[name]() / f"{name}.dll")}


def oracle_name(reference):
    return f"[].{reference.name}" if isinstance(reference.parent, ArrayType) else target_name(reference)


@pytest.fixture(scope="module", params=FOLDERS)
def subject(request):
    return opened(request.param), bodies(request.param)


def test_calls_and_field_accesses_of_every_method(subject):
    assembly, expected = subject
    operands = assembly.module.derived(all_operands)
    name_of = lru_cache(maxsize=None)(lambda token: oracle_name(MemberReference(assembly, token)))
    found = defaultdict(list)
    for use in operands:
        if use.opcode.operand in (Operand.METHOD, Operand.FIELD):
            found[use.method_row].append([use.offset, use.opcode.name, name_of(use.token)])
    assert not operands.unreadable
    assert len(found) > 500
    assert found == {row: each["uses"] for row, each in expected.items() if each["uses"]}


def test_instructions_and_regions_of_every_method(subject):
    assembly, expected = subject
    found = {}
    for row in assembly.module.tables[TableId.MethodDef].rows:
        if body := read_body(assembly.module, row):
            opcodes = " ".join(each.opcode.name for each in body.instructions())
            found[row] = (body.max_stack, opcodes, [list(region[:5]) for region in body.regions])
    assert found == {row: (each["maxStack"], each["opcodes"], each["regions"]) for row, each in expected.items()}


def test_all_moved_code_has_an_author_and_state_machines_have_the_one_that_names_them(subject):
    assembly, expected = subject
    for row, each in expected.items():
        method = assembly.method_at(row)
        if each["stateMachine"]:
            move_next = state_machine_of(method)
            assert move_next.declaring_type.name.full == each["stateMachine"]
            assert user_method(move_next) == user_method(method)
        if is_moved_code(method):
            author = user_method(method)
            assert not is_moved_code(author), method.name
            assert method in parts_of(author)


@pytest.mark.parametrize("name", ["System.Text.Json", "OmniSharp.Roslyn.CSharp"])
def test_reported_calls_are_those_of_the_method_and_its_parts(name):
    """Left out on purpose: uses of the compiler's own types and methods, and of the async method builders."""
    assembly, expected = opened(name), bodies(name)
    for row in expected:
        method = assembly.method_at(row)
        if not method.declaring_type.is_compiler_made and not is_moved_code(method):
            rows = [row, *(each.row for each in parts_of(method) if each.name == "MoveNext" or each.name[0] == "<")]
            wanted = {(kind, target) for each in rows for _, kind, target in expected[each]["uses"]}
            found = {(site.opcode.name, oracle_name(site.member)) for _, site in member_uses(method, [])}
            assert found == {(kind, target) for kind, target in wanted if not MADE.search(target)}


def identity(member):
    return member and [member.module.path.name, member.token]


@pytest.mark.parametrize("name", ["System.Text.Json", "System.Net.Http", "Microsoft.VisualBasic.Core"])
def test_references_bind_as_the_runtime_binds_them(name):
    assembly, expected = opened(name), run_oracle("IlDump", "bindings", name)
    assert len(expected) > 500
    assert [
        {"token": each["token"], "member": identity(MemberReference(assembly, each["token"]).definition)}
        for each in expected
    ] == expected


@pytest.mark.parametrize("name", ["System.Collections.Immutable", "System.Net.Http", "System.Linq"])
def test_virtual_calls_reach_what_the_runtime_runs(name):
    assembly, expected = opened(name), defaultdict(list)
    for each in run_oracle("IlDump", "slots", name):
        expected[each["type"], *each["declared"]].append(each["target"])
    assert len(expected) > 500
    for (owner, file, token), targets in expected.items():
        declared = assembly.scope.open(runtime_folder() / file).member_at(token)
        found = implementations_in(assembly.type_at(row_of(owner)), declared)
        assert sorted(map(identity, found)) == sorted(targets), (assembly.type_at(row_of(owner)).name, declared.name)
