"""Ties the methods that compilers make for async code, iterators, lambdas and local functions to the user's method.

Names say what a compiler made. Whose it is comes from the IL that uses it, since overloads share a name.
"""

import re
from collections.abc import Iterable, Iterator

from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import named_type_token, without_instantiation
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.operands import Operands
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.made_names import is_moved_name, is_moved_type, is_scaffolding
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MEMBER_TABLES, MemberReference, methods_named

_OWNER_IN_NAME = re.compile(r"<+(.+?)>[bdgm](?:__|$|`)")
_LOCAL_FUNCTION = re.compile(r"<.*>g__([^|]+)\|")


def is_moved_code(method: MethodDef) -> bool:
    """Whether a compiler made this method to hold part of another."""
    return is_moved_name(method.name) or is_moved_type(method.declaring_type.name.path[-1])


def is_boilerplate(method: MethodDef) -> bool:
    """Whether a compiler wrote all of it, as it does an iterator's `Reset` or a closure's constructor."""
    type_name = method.declaring_type.name.path[-1]
    if not is_scaffolding(type_name) or is_moved_name(method.name):
        return False
    return method.name in (".ctor", ".cctor") if "@" in type_name else method.name != "MoveNext"


def describe_part(method: MethodDef) -> str | None:
    """`lambda`, `local function Name`, `state machine` or `closure`. None for a method that the user wrote."""
    if not is_moved_code(method):
        return None
    type_name = method.declaring_type.name.path[-1]
    name = method.name if is_moved_name(method.name) and not is_moved_type(type_name) else type_name
    if local := _LOCAL_FUNCTION.match(name):
        return f"local function {local[1]}"
    if "@" in name:
        return "closure"
    return "lambda" if re.search(r">[bm]__|_Lambda\$__", name) else "state machine"


def parts_of(method: MethodDef) -> list[MethodDef]:
    """The method itself, then each compiler-made method that holds some of its code, however deeply nested.

    Given a lambda, this is the lambda and what lies inside it. A body that cannot be read adds no parts.
    """
    parts = _reachable_parts(method)
    for local in _local_functions(method):
        if local not in parts and user_method(local) == method:
            parts += _reachable_parts(local)
    return list(dict.fromkeys(parts))


def state_machine_of(method: MethodDef) -> MethodDef | None:
    """The `MoveNext` that holds the code of an async method or an iterator, be it a lambda or not."""
    others = (each for each in _used_parts(method) if each.declaring_type != method.declaring_type)
    return next((each for each in others if each.name == "MoveNext"), None)


def user_method(method: MethodDef) -> MethodDef:
    """The method whose source holds this one's code. It is `method` itself for most, and where none can be found."""
    if not is_moved_code(method):
        return method
    owners = method.module.derived(_owner_rows)
    if method.row not in owners:
        owners[method.row] = _find_owner(method).row
    return method.assembly.method_at(owners[method.row])


def _owner_rows(_: Module) -> dict[int, int]:
    return {}


def _claims(_: Module) -> dict[int, dict[int, int]]:
    return {}


def named_authors(part: MethodDef) -> tuple[TypeDef, list[MethodDef]]:
    """The user's type around some moved code, and those of its methods that the code is named after, if any."""
    host = part.declaring_type
    while host.enclosing and is_scaffolding(host.name.path[-1]):
        host = host.enclosing
    hint = _OWNER_IN_NAME.match(part.name) or _OWNER_IN_NAME.match(part.declaring_type.name.path[-1])
    # In a type's name, the dots of an explicit implementation become dashes.
    named = (methods_named(host, hint[1]) or methods_named(host, hint[1].replace("-", "."))) if hint else []
    return host, named


def _find_owner(part: MethodDef) -> MethodDef:
    host, named = named_authors(part)
    if len(named) == 1:
        return named[0]
    owner = _claimed(part, named[0].token if named else host.token, named or host.methods)
    if owner is None and "@" in part.name + part.declaring_type.name.path[-1]:
        # F# may put a closure far from its user, such as in the startup class of the file.
        owner = _claimed(part, 0, (method for each in part.assembly.types for method in each.methods))
    return owner or part


def _claimed(part: MethodDef, key: int, candidates: Iterable[MethodDef]) -> MethodDef | None:
    """The first candidate whose code leads to `part`. `key` stands for the candidates in the cache."""
    claims = part.module.derived(_claims)
    if key not in claims:
        owners: dict[int, int] = {}
        for candidate in candidates:
            for each in () if is_moved_code(candidate) else _reachable_parts(candidate)[1:]:
                owners.setdefault(each.row, candidate.row)
        claims[key] = owners
    row = claims[key].get(part.row)
    return part.assembly.method_at(row) if row else None


def _reachable_parts(method: MethodDef) -> list[MethodDef]:
    parts, seen = [method], {method}
    for part in parts:  # Grows as it is read.
        for used in _used_parts(part):
            if used not in seen:
                seen.add(used)
                parts.append(used)
    return parts


def _used_parts(method: MethodDef) -> Iterator[MethodDef]:
    for token in dict.fromkeys(use.token for use in Operands(method.module, [method.row])):
        if table_of(token) in MEMBER_TABLES:
            try:
                yield from _parts_named(method.assembly, token)
            except MalformedError:
                continue  # Whoever reads the instruction itself reports this.


def _moved_types(module: Module) -> dict[int, int]:
    """The row of each state machine and F# closure, by its own token and by those of its members."""
    table, owners = module.tables[TableId.TypeDef], {}
    for row in table.rows:
        if is_moved_type(module.heaps.string(table["Name"][row])):
            owners[token_of(table.id, row)] = row
            for members in (TableId.MethodDef, TableId.Field):
                owners |= {token_of(members, member): row for member in module.member_rows(members, row)}
    return owners


def _parts_named(assembly: Assembly, token: int) -> list[MethodDef]:
    module = assembly.module
    member = key = without_instantiation(module, token)
    if table_of(member) == TableId.MemberRef:
        key = named_type_token(module, module.tables[TableId.MemberRef].token("Class", row_of(member)))
        if table_of(key) != TableId.TypeDef:
            return []
    if owner := module.derived(_moved_types).get(key):
        return assembly.type_at(owner).methods
    definition = MemberReference(assembly, token).definition if is_moved_name(module.name(member)) else None
    return [definition] if isinstance(definition, MethodDef) else []


def _local_functions(method: MethodDef) -> list[MethodDef]:
    """By name, so that one that is never called is found too."""
    module, owner = method.module, method.declaring_type
    prefix = f"<{method.name}>g__".encode("utf-8", "surrogatepass")
    names = module.tables[TableId.MethodDef]["Name"]
    holders = [
        owner.row,
        *(row for row in module.nested_types(owner.row) if is_scaffolding(module.name(token_of(TableId.TypeDef, row)))),
    ]
    rows = (row for holder in holders for row in module.member_rows(TableId.MethodDef, holder))
    return [method.assembly.method_at(row) for row in rows if module.heaps.strings.startswith(prefix, names[row])]
