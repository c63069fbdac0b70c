"""Our breaking changes against those of the SDK's ApiCompat. Each difference has its reason here."""

from functools import cache

import pytest

from clrscope.handlers.analysis.api_diff.changes import Rule
from clrscope.handlers.analysis.api_diff.compare import identity_warnings
from clrscope.handlers.analysis.api_diff.matching import members_above
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.members import MethodDef, modifier_source, parameters_of
from clrscope.handlers.types.scope import Scope
from tests.support.api_compat import api_compat, compare_files, ids_of
from tests.support.dotnet import reference_pack

VERSION_FELL, ASSEMBLY_MISSING, CONSTRAINT_CHANGED = "CP0003", "CP0004", "CP0021"

ONLY_API_COMPAT = {
    "T:Rules.Generics.LoosenedOpen`1": "Listed as compatible: every use of a type still meets a looser constraint.",
    "T:Rules.Generics.Weakened`1": "Listed as compatible: IList<int> implies the new IEnumerable<int>.",
    "T:Rules.Generics.Renamed`1": "ApiCompat matches types by their parameters' names, which no caller can see.",
    "M:Rules.Parameters.Extensions.Extending(System.String)": "Listed as compatible: it can still be called as before.",
    "M:Rules.Types.Callback.EndInvoke(System.IAsyncResult)": "A delegate's change is reported once, for Invoke.",
}
_NO_RULE = "ApiCompat does not check this."
ONLY_OURS = {
    "T:Rules.Types.Abstract": _NO_RULE,
    "T:Rules.Types.Mutable": _NO_RULE,
    "T:Rules.Types.Stack": _NO_RULE,
    "T:Rules.Generics.IVariant`1": _NO_RULE,
    "M:Rules.Generics.Methods.NoSpans``1": _NO_RULE,
    "M:Rules.Members.Basics.ToStatic": _NO_RULE,
    "M:Rules.Members.Basics.ToInstance": _NO_RULE,
    "M:Rules.Members.Basics.WidenedVirtual": "ApiCompat accepts wider access, though overrides then fail to load.",
    "M:Rules.Members.Basics.ToString": "ApiCompat looks at `virtual`, not at an override that becomes sealed.",
    "M:Rules.Members.Basics.ByRef(System.Int32[])": "ApiCompat does not compare the kind of a ref return.",
    "E:Rules.Members.Basics.Event": "ApiCompat does not compare an event's type.",
    "F:Rules.Members.Basics.ReadOnly": _NO_RULE,
    "F:Rules.Members.Basics.Volatile": _NO_RULE,
    "F:Rules.Members.Basics.ToProperty": "ApiCompat does not report a field that gives way to a property.",
    "P:Rules.Members.Basics.Required": _NO_RULE,
    "P:Rules.Members.Basics.AddedRequired": _NO_RULE,
    "M:Rules.Members.Basics.Fails": "ApiCompat compares attributes only on request.",
    "T:Rules.Members.Locked": "ApiCompat does not see the internal abstract member that no subclass can implement.",
    "M:Rules.Members.Root.Hook": "ApiCompat takes Root for sealed, though a subclass of Branch can call Hook.",
    "M:Rules.Members.IService.LostDefault": "ApiCompat does not report a default implementation that is removed.",
    "P:Rules.Members.IService.Size": "ApiCompat skips an accessor that is added to an interface's property.",
    "T:Rules.Supertypes.IGainedWork": "ApiCompat accepts a new base interface, though implementers lack its members.",
    "M:Rules.Moves.IDerived.Run": "ApiCompat accepts a move to a base interface, where the runtime does not look.",
    "F:Rules.Constants.Limits.Stored": _NO_RULE,
    "F:Rules.Constants.Limits.Inlined": _NO_RULE,
    "M:Rules.Parameters.Calls.RefToOut(System.Int32@)": "ApiCompat does not compare parameter modifiers.",
    "M:Rules.Parameters.Calls.ValueToIn(System.Int32)": "ApiCompat does not compare parameter modifiers.",
    "M:Rules.Parameters.Calls.Mandatory(System.Int32)": _NO_RULE,
    "M:Rules.Parameters.Calls.LostParams(System.Int32[])": _NO_RULE,
}

_UNCHECKED = {
    Rule.OPTIONAL_REMOVED,
    Rule.PARAMS_REMOVED,
    Rule.PARAMETER_MODIFIER_CHANGED,
    Rule.MADE_MUTABLE,
    Rule.VARIANCE_CHANGED,
}


def differences(changes, findings):
    """ApiCompat's findings that we do not call breaking, and our breaking changes that it does not report."""
    breaking = [(change, ids_of(change)) for change in changes if change.is_breaking]
    ours, theirs = {each for _, ids in breaking for each in ids}, {each.target for each in findings}
    return [each for each in findings if each.target not in ours], [c for c, ids in breaking if not ids & theirs]


def test_rule_fixtures(rule_versions, tmp_path):
    left, right = rule_versions.values()
    findings = api_compat(left, right, [reference_pack()], [reference_pack(), right.parent], tmp_path)
    missed, extra = differences(compare_files(left, right).changes, findings)
    assert len(findings) > 50
    assert {each.target for each in missed} == ONLY_API_COMPAT.keys()
    assert {doc_id(change.entity) for change in extra} == ONLY_OURS.keys()


def why_api_compat_is_silent(change, removed_types, right_types):
    entity = change.entity
    if all(r.rule in _UNCHECKED or "allows ref struct" in r.description for r in change.reasons if r.is_breaking):
        return "It does not check these rules, nor `allows ref struct`, as the rule fixtures show."
    if change.kind != "removed":
        return None
    if isinstance(entity, TypeDef):
        return "It reports only the outermost removed type." if entity.enclosing in removed_types else None
    if (method := modifier_source(entity)) and method.is_override:
        return "It skips every removed override, even one whose base member is removed too."
    count = len(parameters_of(entity))
    above = members_above(right_types(entity.declaring_type))
    if isinstance(entity, MethodDef) and any(m.name == entity.name and len(parameters_of(m)) == count for m in above):
        return "It takes a base's overload with as many parameters, of other types, for the removed method."
    return None


@pytest.mark.parametrize(("old", "new"), [(8, 10), (10, 8)])
def test_reference_packs(old, new, tmp_path):
    left, right, load = reference_pack(major=old), reference_pack(major=new), cache(open_module)
    findings = api_compat(left, right, [left], [right], tmp_path)
    names = [path.name for path in left.glob("*.dll") if (right / path.name).is_file()]
    opened = {name: [Scope(side / name, (), load).primary for side in (left, right)] for name in names}
    # A facade would only repeat the types of the others.
    changes = [
        change
        for name, (assembly, _) in opened.items()
        if assembly.types
        for change in compare_files(left / name, right / name, load).changes
    ]
    missed, extra = differences(changes, findings)
    assert len(findings) - len(missed) >= (5 if old < new else 2000)

    # An assembly's version is no type or member, so it is a warning.
    warned = {pair[0].name for pair in opened.values() if any("fell" in text for text in identity_warnings(*pair))}
    assert {each.target.partition(",")[0] for each in missed if each.code == VERSION_FELL} == warned
    # The tool takes two files. Where the second does not exist, it says so and compares nothing.
    absent = {path.stem for path in left.glob("*.dll") if path.name not in names}
    assert {each.target.partition(",")[0] for each in missed if each.code == ASSEMBLY_MISSING} == absent
    in_absent = {doc_id(each) for name in absent for each in Scope(left / f"{name}.dll", (), load).primary.types}
    # A looser constraint on a type is listed, but as compatible: every use of the type still meets it.
    loosened = {doc_id(c.entity) for c in changes if {r.rule for r in c.reasons} == {Rule.CONSTRAINT_REMOVED}}
    assert not [
        each
        for each in missed
        if each.code not in (VERSION_FELL, ASSEMBLY_MISSING)
        and each.target not in in_absent
        and not (each.code == CONSTRAINT_CHANGED and each.target.startswith("T:") and each.target in loosened)
    ]

    removed_types = {change.left for change in changes if change.kind == "removed"}

    def right_types(definition):
        return opened[definition.assembly.path.name][1].exported_type(definition.name)

    assert not [
        (doc_id(change.entity), change.reasons)
        for change in extra
        if not why_api_compat_is_silent(change, removed_types, right_types)
    ]
    print(f"{len(findings)} findings, {len(missed)} only theirs, {len(extra)} only ours")
