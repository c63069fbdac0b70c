"""What frameworks find by reflection, so that no IL needs to name it."""

import re
from collections.abc import Iterator

from clrscope.handlers.analysis.patterns.controllers import is_controller
from clrscope.handlers.analysis.patterns.entities import is_context_name
from clrscope.handlers.analysis.patterns.message_handlers import handler_kind
from clrscope.handlers.analysis.search.searching import Holder
from clrscope.handlers.analysis.usages.starts import is_entry_point
from clrscope.handlers.resolve.members import methods_of
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access, Entity
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.members import MethodDef

_BY_NAME = re.compile(
    r"Configure(\w*Services|Container)?|Invoke(Async)?|BindAsync|TryParse|Create(Web)?HostBuilder|Dispose(Async)?"
    r"|ShouldSerialize\w+|(Page|Application|Session)_\w+"
)
_INERT_NAMESPACES = (
    "System.Runtime.CompilerServices",
    "System.Diagnostics",
    "System.Diagnostics.CodeAnalysis",
    "System.Runtime.Versioning",
    "JetBrains.Annotations",
    "Microsoft.FSharp.Core",
)
_INERT = (
    "Obsolete",
    "Flags",
    "Serializable",
    "AttributeUsage",
    "CLSCompliant",
    "ThreadStatic",
    "DefaultMember",
    "EditorBrowsable",
    "Pure",
    "StructLayout",
)
_ACTIVE = ("ModuleInitializer", "UsedImplicitly", "PublicAPI", "InterceptsLocation")


def is_marked(entity: Entity) -> bool:
    """Whether it has an attribute by which something may look for it."""
    for attribute in entity.attributes:
        name = attribute.type.name
        short = name.path[-1].removesuffix("Attribute")
        if short.endswith(_ACTIVE) or not (name.namespace in _INERT_NAMESPACES or short in _INERT):
            return True
    return False


def _extends_a_framework(definition: TypeDef) -> bool:
    """As a page, a hub, a migration, a validator or a message handler does."""
    own = definition.assembly.scope.paths
    if any(handler_kind(each.type.name) or is_context_name(each.type.name) for each in supertypes(definition)):
        return True  # A source generator may have put these into the project.
    outside = (
        each.type.name
        for each in supertypes(definition)
        if not each.definition or each.definition.assembly.path not in own
    )
    return any(
        name.namespace.partition(".")[0] != "System" or name.namespace.startswith(("System.Web", "System.Windows"))
        for name in outside
    )


def found_by_frameworks(definition: TypeDef) -> Iterator[Holder]:
    """The type or its members, even if no code names the type."""
    yield from (each for each in definition.methods if is_entry_point(each) or is_marked(each))
    if not definition.is_compiler_made and not definition.is_interface:
        is_found = is_controller(definition) or _extends_a_framework(definition) or is_marked(definition)
        if is_found or definition.name.path[-1].startswith("Startup"):
            yield definition


def kept_with_its_type(definition: TypeDef) -> Iterator[Holder]:
    """Containers call constructors, and serializers, binders and mappers use properties."""
    is_driven = not definition.is_compiler_made and (is_controller(definition) or _extends_a_framework(definition))
    for method in definition.methods:
        if _is_kept(method) or (is_driven and method.access is Access.PUBLIC) or definition.kind is TypeKind.DELEGATE:
            yield method
    for member in (*definition.properties, *definition.events):
        if is_marked(member) or (
            member.access is Access.PUBLIC and not member.is_static and not definition.is_interface
        ):
            yield from methods_of(member)
    for field in definition.fields:
        if is_marked(field) or (not field.is_static and (field.access is Access.PUBLIC or definition.is_value_type)):
            yield field


def _is_kept(method: MethodDef) -> bool:
    if method.name == ".ctor":
        return method.access is Access.PUBLIC or not method.raw_signature.parameters
    is_synthesised = method.declaring_type.is_record and method.has_attribute(known.COMPILER_GENERATED)
    return (
        method.name == ".cctor"
        or is_synthesised
        or (method.access is Access.PUBLIC and bool(_BY_NAME.fullmatch(method.name)))
    )
