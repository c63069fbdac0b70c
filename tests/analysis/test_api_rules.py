"""Each rule of compare_api_surface. What is expected is read off the two sources of the ApiRules fixture."""

import pytest

from clrscope.handlers.analysis.api_diff.changes import Rule

# By `Type` or `Type.Member`, the rules that apply. `!` marks the breaking ones.
EXPECTED = {
    "Types.Removed": "!removed",
    "Types.Added": "added",
    "Types.Hidden": "!accessReduced",
    "Types.Sealed": "!madeSealed",
    "Types.Sealed.Hook": "!removed",
    "Types.SealedSafely": "madeSealed",
    "Types.Unsealed": "modifierRelaxed",
    "Types.Abstract": "!madeAbstract",
    "Types.Static": "!madeStatic",
    "Types.Static..ctor": "!removed",
    "Types.Closed": "!madeSealed",
    "Types.Closed..ctor": "!accessReduced",
    "Types.Kind": "!kindChanged",
    "Types.Mutable": "!madeMutable",
    "Types.Frozen": "madeReadOnly",
    "Types.Stack": "!madeRefStruct",
    "Types.Callback.Invoke": "!typeChanged",
    "Types.Outer+Narrowed": "!accessReduced",
    "Types.Outer+Widened": "accessWidened",
    "Types.Outer+Gone": "!removed",
    "Types.Aging": "obsoleted",
    "Supertypes.LostBase": "!baseRemoved",
    "Supertypes.GainedBase": "baseAdded",
    "Supertypes.OtherArgument": "!baseRemoved baseAdded",
    "Supertypes.LostInterface": "!interfaceRemoved",
    "Supertypes.GainedInterface": "interfaceAdded",
    "Supertypes.InheritsInterface": "baseAdded",
    "Supertypes.IGainedWork": "interfaceAdded !abstractAdded",
    "Generics.Constrained<T>": "!constraintAdded",
    "Generics.Loosened<T>": "constraintRemoved",
    "Generics.LoosenedOpen<T>": "constraintRemoved",
    "Generics.Weakened<T>": "constraintAdded constraintRemoved",
    "Generics.IVariant<T>": "!varianceChanged",
    "Generics.IInvariant<T>": "varianceChanged",
    "Generics.Methods.Constrained": "!constraintAdded",
    "Generics.Methods.Loosened": "constraintRemoved",
    "Generics.Methods.LoosenedVirtual": "!constraintRemoved",
    "Generics.Methods.NoSpans": "!constraintAdded",
    "Members.Basics.Removed": "!removed",
    "Members.Basics.RemovedProtected": "!removed",
    "Members.Basics..ctor": "!removed",
    "Members.Basics.RemovedEvent": "!removed",
    "Members.Basics.op_Explicit": "!removed",
    "Members.Basics.Added": "added",
    "Members.Basics.Returns": "!typeChanged",
    "Members.Basics.Field": "!typeChanged",
    "Members.Basics.Property": "!typeChanged",
    "Members.Basics.Event": "!typeChanged",
    "Members.Basics.ByRef": "!typeChanged",
    "Members.Basics.Nullable": "annotationChanged",
    "Members.Basics.Narrowed": "!accessReduced",
    "Members.Basics.Hidden": "!accessReduced",
    "Members.Basics.Widened": "accessWidened",
    "Members.Basics.WidenedVirtual": "!accessWidened",
    "Members.Basics.ToStatic": "!madeStatic",
    "Members.Basics.ToInstance": "!madeInstance",
    "Members.Basics.NonVirtual": "!madeNonVirtual",
    "Members.Basics.ToString": "!madeNonVirtual",
    "Members.Basics.Virtual": "modifierRelaxed",
    "Members.Basics.ReadOnly": "!madeReadOnly",
    "Members.Basics.Writable": "modifierRelaxed",
    "Members.Basics.Volatile": "!signatureModifierChanged",
    "Members.Basics.ToProperty": "!removed added",
    "Members.Basics.Required": "!madeRequired",
    "Members.Basics.AddedRequired": "!madeRequired",
    "Members.Basics.Warns": "obsoleted",
    "Members.Basics.Fails": "!obsoleted",
    "Members.Shape.Abstract": "!madeAbstract",
    "Members.Shape.Concrete": "modifierRelaxed",
    "Members.Shape.Added": "!abstractAdded",
    "Members.Locked": "!abstractAdded",
    "Members.Family.Added": "added",
    "Members.Root.Hook": "!removed",
    "Members.IService.Added": "!abstractAdded",
    "Members.IService.AddedStatic": "!abstractAdded",
    "Members.IService.Defaulted": "added",
    "Members.IService.LostDefault": "!madeAbstract",
    "Members.IService.Sealed": "!madeNonVirtual",
    "Members.IService.Size": "!abstractAdded",
    "Accessors.Properties.LostSetter": "!accessorRemoved",
    "Accessors.Properties.LostGetter": "!accessorRemoved",
    "Accessors.Properties.Narrowed": "!accessReduced",
    "Accessors.Properties.Private": "!accessReduced",
    "Accessors.Properties.Init": "!initChanged",
    "Accessors.Properties.Set": "!initChanged",
    "Accessors.Properties.Gained": "accessorAdded",
    "Parameters.Calls.RefToOut": "!parameterModifierChanged",
    "Parameters.Calls.ValueToIn": "!parameterModifierChanged",
    "Parameters.Calls.RefToReadOnly": "parameterModifierChanged",
    "Parameters.Calls.Mandatory": "!optionalRemoved",
    "Parameters.Calls.Optional": "defaultAdded",
    "Parameters.Calls.Default": "defaultChanged",
    "Parameters.Calls.LostParams": "!paramsRemoved",
    "Parameters.Calls.GainedParams": "paramsAdded",
    "Parameters.Calls.Renamed": "parameterRenamed",
    "Parameters.Calls.Longer": "!removed added",
    "Parameters.Extensions.Plain": "!extensionRemoved",
    "Parameters.Extensions.Extending": "extensionAdded",
    "Constants.Color.Green": "!enumValueChanged",
    "Constants.Color.Blue": "!removed",
    "Constants.Color.Black": "added",
    "Constants.Width": "!typeChanged",
    "Constants.Limits.Changed": "constantChanged",
    "Constants.Limits.Stored": "!noLongerConstant",
    "Constants.Limits.Inlined": "!madeConstant",
    "Moves.Base<T>.Method": "added",
    "Moves.Base<T>.Property": "added",
    "Moves.Base<T>.Field": "added",
    "Moves.Derived.Method": "movedToBase",
    "Moves.Derived.Property": "movedToBase",
    "Moves.Derived.Field": "!movedToBase",
    "Moves.Derived.Overridden": "overrideRemoved",
    "Moves.IBase.Run": "!abstractAdded",
    "Moves.IDerived.Run": "!movedToBase",
    "Moves.Forwarded": "forwarded",
    "Moves.ForwardedAndChanged": "forwarded",
    "Moves.ForwardedAndChanged.Lost": "!removed",
}


@pytest.fixture(scope="module")
def found(server, rule_versions):
    by_name = {}
    for change in server.all_pages("compare_api_surface", "changes", **rule_versions, projection="full"):
        name = ".".join(filter(None, (change["type"].removeprefix("Rules."), change["member"])))
        by_name.setdefault(name, []).append(change)
    return by_name


@pytest.mark.parametrize("name", EXPECTED)
def test_rule(found, name):
    reasons = [reason for change in found[name] for reason in change["reasons"]]
    assert ["!" * each["breaking"] + each["rule"] for each in reasons] == EXPECTED[name].split()
    assert any(change["breaking"] for change in found[name]) == ("!" in EXPECTED[name])


def test_nothing_else_is_reported(found):
    """The fixture also holds look-alikes: internal members, a renamed type parameter, a NaN constant and more."""
    assert found.keys() == EXPECTED.keys()


def test_every_rule_has_a_case():
    assert {word.lstrip("!") for words in EXPECTED.values() for word in words.split()} == {r.wire_name for r in Rule}


def test_what_moved_is_not_removed(found):
    assert {change["change"] for name in found if "Derived." in name for change in found[name]} == {"changed"}
    assert found["Moves.Forwarded"][0]["change"] == "changed"
