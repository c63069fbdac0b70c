"""Parameter lists, type parameter lists and `where` clauses."""

from collections.abc import Sequence

from clrscope.handlers.metadata.flags import GenericFlags
from clrscope.handlers.metadata.typesigs import OBJECT, VARARG_CONVENTION, is_named, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.annotations import NOT_NULL, NULLABLE
from clrscope.handlers.types.csharp.literals import value_text
from clrscope.handlers.types.csharp.type_text import identifier, type_text
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.parameters import Parameter

_VARIANCE = {GenericFlags.COVARIANT: "out ", GenericFlags.CONTRAVARIANT: "in "}


def words(*parts: object) -> str:
    """Joins the parts that are non-empty strings, so that `flag and "word"` can be passed."""
    return " ".join([part for part in parts if part and isinstance(part, str)])


def default_text(parameter: Parameter) -> str | None:
    return value_text(parameter.default, parameter.type, parameter.assembly) if parameter.default else None


def result_text(method: MethodDef) -> str:
    return words(method.result.ref_kind, type_text(without_ref(method.result.type)))


def parameter_text(parameter: Parameter) -> str:
    is_this = parameter.position == 0 and parameter.method.is_extension
    typed_name = words(type_text(without_ref(parameter.type)), identifier(parameter.name or _unnamed(parameter)))
    if not (is_this or parameter.flags or parameter.ref_kind or parameter.attributes_by_name()):
        return typed_name
    # `out` and `params` are scoped without saying so.
    is_scoped = parameter.has_attribute(known.SCOPED) and parameter.ref_kind != "out" and not parameter.is_params
    default = default_text(parameter)
    return words(
        is_this and "this",
        parameter.is_params and "params",
        is_scoped and "scoped",
        parameter.ref_kind,
        typed_name,
        default and f"= {default}",
    )


def _unnamed(parameter: Parameter) -> str:
    """F# leaves some parameters without a name. C# does so only for the receiver in `extension(string)`."""
    return "" if parameter.method.declaring_type.is_extension_block else "value"


def parameter_list(method: MethodDef) -> str:
    texts = [parameter_text(parameter) for parameter in method.parameters]
    if method.raw_signature.convention == VARARG_CONVENTION:
        texts.append("__arglist")
    return f"({', '.join(texts)})"


def type_parameter_list(parameters: Sequence[TypeParameter]) -> str:
    names = [_VARIANCE.get(each.variance, "") + identifier(each.name) for each in parameters]
    return f"<{', '.join(names)}>" if names else ""


def constraint_texts(parameter: TypeParameter) -> list[str]:
    flags = parameter.flags
    is_struct = bool(flags & GenericFlags.VALUE_TYPE)
    types = [
        each
        for each in parameter.constraints
        if each != OBJECT and not (is_struct and is_named(each, "System.ValueType"))
    ]
    if flags & GenericFlags.REFERENCE_TYPE:
        primary = "class?" if parameter.nullability == NULLABLE else "class"
    elif is_struct:
        primary = "unmanaged" if parameter.is_unmanaged else "struct"
    else:
        primary = "notnull" if parameter.nullability == NOT_NULL else ""
    needs_new = flags & GenericFlags.DEFAULT_CONSTRUCTOR and not is_struct
    allows = flags & GenericFlags.ALLOWS_BY_REF_LIKE
    texts = [
        primary,
        *map(type_text, types),
        "new()" if needs_new else "",
        "allows ref struct" if allows else "",
    ]
    return [text for text in texts if text]


def where_clauses(parameters: Sequence[TypeParameter]) -> str:
    clauses = ((each.name, constraint_texts(each)) for each in parameters)
    return " ".join(f"where {identifier(name)} : {', '.join(texts)}" for name, texts in clauses if texts)
