"""The test methods of xUnit, NUnit, MSTest and TUnit."""

from collections.abc import Iterator

from clrscope.handlers.metadata.attributes import attribute_at
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import MethodDef

_MARKS = {
    "Xunit": ("Fact", "Theory"),
    "NUnit.Framework": ("Test", "TestCase", "TestCaseSource", "Theory"),
    "Microsoft.VisualStudio.TestTools.UnitTesting": ("TestMethod", "DataTestMethod"),
    "TUnit.Core": ("Test",),
}
_ATTRIBUTES = {f"{namespace}.{name}Attribute" for namespace, names in _MARKS.items() for name in names}


def is_test(method: MethodDef) -> bool:
    return any(_marks_a_test(method.assembly, each.type) for each in method.attributes)


def tests_in(assembly: Assembly) -> Iterator[MethodDef]:
    """As declared: one that a base class holds is listed once, under that class."""
    table, verdicts, seen = assembly.module.tables[TableId.CustomAttribute], dict[int, bool](), set[int]()
    for row in table.rows:
        owner, constructor = table.token("Parent", row), table["Constructor"][row]
        if table_of(owner) == TableId.MethodDef and owner not in seen:
            if constructor not in verdicts:
                verdicts[constructor] = _marks_a_test(assembly, attribute_at(assembly.module, row).type)
            if verdicts[constructor]:
                seen.add(owner)
                yield assembly.method_at(row_of(owner))


def _marks_a_test(assembly: Assembly, attribute: NamedType) -> bool:
    """Projects derive their own, such as a `[SkippableFact]`."""
    if attribute.name.full in _ATTRIBUTES or attribute.name.namespace.startswith("System"):
        return attribute.name.full in _ATTRIBUTES
    definition = assembly.resolve(attribute)
    return bool(definition and any(each.type.name.full in _ATTRIBUTES for each in base_chain(definition)))
