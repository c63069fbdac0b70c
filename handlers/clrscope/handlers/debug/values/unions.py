"""F# unions: a case is a nested class, or only a tag."""

from clrscope.handlers.debug.values.objects import Layout, ObjectReader, SlotKind, Value
from clrscope.handlers.types.definitions import TypeDef

_MAPPING = "Microsoft.FSharp.Core.CompilationMappingAttribute"
_KIND_BITS = 31
_UNION, _CASE = 1, 8


def _mapping(values: list[object], kind: int) -> list[object] | None:
    return values[1:] if values and isinstance(values[0], int) and values[0] & _KIND_BITS == kind else None


def _is_union(definition: TypeDef) -> bool:
    attribute = definition.attribute(_MAPPING)
    return attribute is not None and _mapping(list(attribute.values()), _UNION) is not None


async def union_case(reader: ObjectReader, value: Value, layout: Layout) -> tuple[str, list[Value]] | None:
    """The name of the case, and its fields."""
    union = next(filter(_is_union, layout.lineage), None)
    if union is None:
        return None
    fields = await reader.read(value, [slot for slot in layout.slots if slot.kind is SlotKind.FIELD])
    tag = next((int(each.text) for each in fields if each.name == "_tag"), 0)
    fields = [each for each in fields if each.name != "_tag"]
    if layout.lineage[0] != union:
        return layout.lineage[0].name.path[-1].partition("`")[0].partition("@")[0].removeprefix("_"), fields
    if union.is_value_type and len(fields) > 1:  # A struct has the fields of all its cases.
        return None
    for method in union.methods:
        attribute = method.attribute(_MAPPING)
        if attribute and _mapping(list(attribute.values()), _CASE) == [tag]:
            has_fields = not method.name.startswith("get_")
            return method.name.removeprefix("New" if has_fields else "get_"), fields if has_fields else []
    return None
