"""The test methods of xUnit, NUnit, MSTest and TUnit."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from clrscope.handlers.metadata.attributes import attribute_at
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import MethodDef

Framework = Literal["xunit", "nunit", "mstest", "tunit"]

_MSTEST = "Microsoft.VisualStudio.TestTools.UnitTesting"
_MARKS: dict[Framework, tuple[str, tuple[str, ...]]] = {
    "xunit": ("Xunit", ("Fact", "Theory")),
    "nunit": ("NUnit.Framework", ("Test", "TestCase", "TestCaseSource", "Theory")),
    "mstest": (_MSTEST, ("TestMethod", "DataTestMethod")),
    "tunit": ("TUnit.Core", ("Test",)),
}
_FRAMEWORKS = {f"{space}.{name}Attribute": each for each, (space, names) in _MARKS.items() for name in names}
_FIXTURE_NAMES = (".ctor", "InitializeAsync", "Dispose", "DisposeAsync")
_FIXTURE_MARKS = tuple(f"{each}Attribute" for each in ("SetUp", "TearDown", "Initialize", "Cleanup", "Before", "After"))


class TestMethod(NamedTuple):
    type: TypeDef
    """The class that it runs in, which may inherit the method."""
    method: MethodDef
    framework: Framework

    @property
    def name(self) -> str:
        """As runners write it: `Ns.Outer+Inner.Method`."""
        return f"{self.type.name.full}.{self.method.name}"


def is_test(method: MethodDef) -> bool:
    return _framework_of(method) is not None


def tests_in(assembly: Assembly) -> Iterator[MethodDef]:
    """As declared: one that a base class holds is listed once, under that class."""
    table, verdicts, seen = assembly.module.tables[TableId.CustomAttribute], dict[int, bool](), set[int]()
    for row in table.rows:
        owner, constructor = table.token("Parent", row), table["Constructor"][row]
        if table_of(owner) == TableId.MethodDef and owner not in seen:
            if constructor not in verdicts:
                verdicts[constructor] = bool(_marked_for(assembly, attribute_at(assembly.module, row).type))
            if verdicts[constructor]:
                seen.add(owner)
                yield assembly.method_at(row_of(owner))


def runnable_tests(assembly: Assembly) -> list[TestMethod]:
    """As runners see them: an inherited test is listed for each class that can run it."""
    tests: dict[tuple[TypeDef, str], TestMethod] = {}
    for definition in assembly.types:
        if not definition.is_compiler_made and (definition.is_static or not definition.is_abstract):
            for method in _methods_with_inherited(definition):
                if framework := _framework_of(method):
                    tests.setdefault((definition, method.name), TestMethod(definition, method, framework))
    return list(tests.values())


def fixture_methods(classes: Iterable[TypeDef]) -> Iterator[MethodDef]:
    """What a runner calls before and after the tests of these classes."""
    for method in (method for each in classes for method in _methods_with_inherited(each)):
        if method.name in _FIXTURE_NAMES or any(
            each.type.name.full.endswith(_FIXTURE_MARKS) for each in method.attributes
        ):
            yield method


def _methods_with_inherited(definition: TypeDef) -> Iterator[MethodDef]:
    yield from definition.methods
    if definition.base_type and not definition.base_type.name.namespace.startswith("System"):
        yield from (method for each in base_chain(definition) if each.definition for method in each.definition.methods)


def _framework_of(method: MethodDef) -> Framework | None:
    return next(filter(None, (_marked_for(method.assembly, each.type) for each in method.attributes)), None)


def _marked_for(assembly: Assembly, attribute: NamedType) -> Framework | None:
    """Projects derive their own, such as a `[SkippableFact]`."""
    if attribute.name.full in _FRAMEWORKS or attribute.name.namespace.startswith("System"):
        return _FRAMEWORKS.get(attribute.name.full)
    definition = assembly.resolve(attribute)
    bases = (each.type.name.full for each in (base_chain(definition) if definition else ()))
    return next((_FRAMEWORKS[each] for each in bases if each in _FRAMEWORKS), None)
