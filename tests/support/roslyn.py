"""Compares our view of an assembly with Roslyn's (tests/oracle/RoslynSymbols)."""

from dataclasses import dataclass, field

from clrscope.handlers.types.csharp.declarations import long_signature, type_keywords
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.extension_blocks import block_of, implementation_of
from clrscope.handlers.types.frameworks import FRAMEWORK
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.surface import declared_members
from tests.support.assemblies import ASP_NET, open_assembly
from tests.support.builds import run_oracle
from tests.support.dotnet import reference_pack, sdk_folder


@dataclass
class Comparison:
    public_types: int = 0
    methods: int = 0
    other_members: int = 0
    unmatched_ids: list = field(default_factory=list)
    """Doc ids of types and members that only one side has."""
    different_types: list = field(default_factory=list)
    different_methods: list = field(default_factory=list)
    different_others: list = field(default_factory=list)


def compare_with_roslyn(paths):
    comparison = Comparison()
    jobs = [{"assembly": str(path), "folders": list(map(str, _reference_folders(path)))} for path in paths]
    for path, expected in zip(paths, run_oracle("RoslynSymbols", stdin=jobs), strict=True):
        _compare_assembly(open_assembly(path), {each["id"]: each for each in expected}, comparison)
    return comparison


def _reference_folders(path):
    """What a compiler would be given: exactly one core library, of the assembly's own framework."""
    scope = open_assembly(path).scope
    if scope.framework.kind == "appLocal":
        return [path.parent]
    needs_only_core = {each.name for each in scope.primary.module.references} == {"netstandard"}
    if scope.target.family == FRAMEWORK or needs_only_core:
        return [path.parent, sdk_folder() / "ref"]
    return [path.parent, reference_pack(), reference_pack(ASP_NET)]


def _compare_assembly(assembly, expected, comparison):
    public = {doc_id(each) for each in assembly.public_types}
    comparison.public_types += len(public)
    comparison.unmatched_ids += sorted(public ^ {key for key, each in expected.items() if each["isPublic"]})
    for definition in assembly.types:
        if theirs := expected.get(doc_id(definition)):
            # Roslyn cannot tell a record struct in metadata from any other struct.
            if type_keywords(definition).replace("record struct", "struct") != theirs["declaration"]:
                comparison.different_types.append((theirs["id"], type_keywords(definition), theirs["declaration"]))
            _compare_members(definition, theirs["members"], comparison)


def _as_roslyn_lists_them(definition):
    """Roslyn lists an extension block's implementation methods, where we list its declarations."""
    for member in declared_members(definition):
        if block_of(member) is None:
            yield member
        else:
            methods = [member] if isinstance(member, MethodDef) else member.accessors.values()
            yield from map(implementation_of, methods)


def _compare_members(definition, expected, comparison):
    ours, theirs = {}, {}
    for member in _as_roslyn_lists_them(definition):
        if member.access.is_visible_outside:
            ours.setdefault(doc_id(member), []).append(long_signature(member))
    for member in expected:
        theirs.setdefault(member["id"], []).append(member["signature"])
    comparison.unmatched_ids += sorted(ours.keys() ^ theirs.keys())
    for key in sorted(ours.keys() & theirs.keys()):
        is_method = key.startswith("M:")
        comparison.methods += len(theirs[key]) * is_method
        comparison.other_members += len(theirs[key]) * (not is_method)
        if sorted(ours[key]) != sorted(theirs[key]):
            differences = comparison.different_methods if is_method else comparison.different_others
            differences.append((key, ours[key], theirs[key]))
