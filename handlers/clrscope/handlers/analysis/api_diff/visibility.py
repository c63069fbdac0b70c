"""What other assemblies can see of an assembly."""

from collections.abc import Iterator

from clrscope.handlers.metadata.flags import FieldFlags
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import NamedType, TypeName
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.members import Member, MethodDef

HIDDEN, TO_SUBCLASSES, TO_ALL = range(3)


def reach(access: Access) -> int:
    """Seen from outside, `protected internal` is `protected`, and `internal` is `private`."""
    if access is Access.PUBLIC:
        return TO_ALL
    return TO_SUBCLASSES if access.is_visible_outside else HIDDEN


def constructor_reach(definition: TypeDef) -> int:
    return max((reach(each.access) for each in definition.methods if each.name == ".ctor"), default=HIDDEN)


def is_inheritable(definition: TypeDef) -> bool:
    """Whether another assembly can derive from it, or implement it."""
    return definition.is_interface or (not definition.is_sealed and constructor_reach(definition) != HIDDEN)


def is_overridable(method: MethodDef) -> bool:
    return method.can_be_overridden and shows_protected(method.declaring_type) and not method.is_finalizer


def shows_protected(definition: TypeDef) -> bool:
    """A class with only internal constructors still passes its protected members on through its own subclasses."""
    if definition.is_sealed:
        return False
    if is_inheritable(definition):
        return True
    below = definition.module.derived(_subclass_rows)
    pending, seen = [definition.row], set()
    while pending:
        rows = [row for row in below.get(pending.pop(), ()) if row not in seen]
        subclasses = map(definition.assembly.type_at, rows)
        if any(each.effective_access.is_visible_outside and is_inheritable(each) for each in subclasses):
            return True
        seen.update(rows)
        pending += rows
    return False


def _subclass_rows(module: Module) -> dict[int, list[int]]:
    """By TypeDef row, the rows of the same module that extend it."""
    table = module.tables[TableId.TypeDef]
    below: dict[int, list[int]] = {}
    for row in table.rows:
        base = module.type_signature(token) if (token := table.token("Extends", row)) else None
        if isinstance(base, NamedType) and base.name.full in module.type_rows:
            below.setdefault(module.type_rows[base.name.full], []).append(row)
    return below


def is_visible(definition: TypeDef) -> bool:
    if not definition.access.is_visible_outside or definition.is_extension_block or definition.is_compiler_made:
        return False
    outer = definition.enclosing
    return outer is None or (is_visible(outer) and (definition.access is Access.PUBLIC or shows_protected(outer)))


def exported_types(assembly: Assembly) -> dict[TypeName, TypeDef | None]:
    """Its visible types and those that it forwards. None where a forwarder leads to a missing assembly."""
    found: dict[TypeName, TypeDef | None] = {each.name: each for each in assembly.types if is_visible(each)}
    for name in assembly.module.forwarders.values():
        if len(name.path) > 1:
            continue
        if target := assembly.exported_type(name):
            found |= {each.name: each for each in _with_nested(target)}
        else:
            found[name] = None
    return found


def _with_nested(definition: TypeDef) -> Iterator[TypeDef]:
    if is_visible(definition):
        yield definition
        for nested in definition.nested:
            yield from _with_nested(nested)


def api_members(definition: TypeDef) -> list[Member]:
    """Of any access. An extension block's members count as the static methods that compiled code calls."""
    if definition.kind is TypeKind.DELEGATE:
        return [method for method in definition.methods if method.name == "Invoke"]
    fields = [each for each in definition.fields if not each.flags & FieldFlags.RUNTIME_SPECIAL_NAME]
    methods = [each for each in definition.methods if not each.is_accessor and each.name != ".cctor"]
    return [*fields, *definition.properties, *definition.events, *methods]
