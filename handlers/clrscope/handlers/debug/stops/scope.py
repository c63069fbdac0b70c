"""The variables that the source has in scope, and where the compiler put each. All of it blocks.

netcoredbg lists `this`, the parameters, the locals and then the fields of a closure or state machine, and a name means
the first that has it. This walks in the same order, to know which variables a name reaches and which it does not.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clrscope.handlers.debug.program.code import is_optimised
from clrscope.handlers.debug.stops.positions import Position, is_made_type, simple_name
from clrscope.handlers.debug.stops.stores import Place, Stores
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.metadata.constants import Constant
from clrscope.handlers.metadata.pdb_scopes import LocalConstant, constants_at, hoisted_scopes, locals_at
from clrscope.handlers.metadata.typesigs import OBJECT, ByRefType, NamedType, TypeSig, substitute, without_ref
from clrscope.handlers.types.annotations import annotate_local
from clrscope.handlers.types.csharp.literals import value_text
from clrscope.handlers.types.csharp.type_text import identifier, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.made_names import primary_parameter
from clrscope.handlers.types.members import FieldDef, MethodDef, PropertyDef

_THIS_FIELDS = ("<>4__this", "$VB$Me")
_HOISTED = re.compile(r"<(.+)>5__([0-9]+)|\$VB\$ResumableLocal_(.+)\$([0-9]+)")
_HOISTED_CLOSURE = re.compile(r"<>8__([0-9]+)")
_LINK = re.compile(r"CS\$<>8__|\$VB\$(NonLocal_|Closure_)")
_PLAIN_FIELD = re.compile(r"(?:\$VB\$Local_)?([^<>$@]+)")
_F_SHARP_PLUMBING = re.compile(r"_arg[0-9]+|Data|ResumptionPoint|awaiter[0-9]*")
_RANGE_VARIABLES = "<>h__TransparentIdentifier"
_WHOLE_METHOD = range(2**31)

_HIDDEN_BY_NAME = "netcoredbg reaches a variable only by its name, and takes this name for another variable."
_SPLIT_SCOPE = (
    "netcoredbg loses it from where another variable is declared that is later shadowed. "
    "Stop before that declaration, or rename one of the two."
)
_NO_NAME = "it is in a closure that netcoredbg cannot name. `variables` shows it."
_IN_QUERY = (
    "the query keeps it in an object that netcoredbg cannot hand to compiled code. "
    "Evaluate just the variable, its fields or a simple comparison."
)
_CAPTURED = (
    "a lambda or local function captures this parameter, and netcoredbg sees only the value that was passed. "
    "Stop inside that lambda, or after it is stored in a local."
)
_NOT_CAPTURED = (
    "this lambda or local function does not capture it. Choose the frame of the method around it, "
    "or write `this.` before a member of that name."
)
_OPTIMISED = "the code is optimised, so the program may not use that place. Build with -c Debug."


@dataclass(frozen=True)
class Variable:
    name: str
    type: TypeSig
    root: str = ""
    """What netcoredbg calls it."""
    holder: "Variable | None" = None
    fields: tuple[FieldDef | PropertyDef, ...] = ()
    """The way from `holder`, for one that has no `root`."""
    constant: Constant | None = None
    constant_text: str = ""
    """As netcoredbg would print it."""
    closure: str = ""
    """The type of the closure that has it. With no root or holder, that closure is a local of a caller."""
    frame_id: int | None = None
    """That caller."""
    problem: str | None = None
    write_problem: str | None = None
    is_assigned: bool = True
    is_shared: bool = False
    """A lambda or local function writes it, so a call may change it."""
    is_shown: bool = True
    place: Place | None = None
    """Where it is, if nothing but this call of the method can write there."""


def variables_at(position: Position, stores: Stores, *, is_mid_statement: bool) -> list[Variable]:
    return _Walk(position, stores, is_mid_statement).variables()


class _Walk:
    def __init__(self, position: Position, stores: Stores, is_mid_statement: bool) -> None:
        self._position = position
        self._method = position.method
        self._stores = stores
        self._is_mid_statement = is_mid_statement
        self._is_optimised = is_optimised(self._method.assembly)
        self._found: dict[str, Variable] = {}
        self._parameters: set[str] = set()
        self._captured: list[tuple[FieldDef, range]] = []
        self._stale_names: set[str] = set()
        """Of closures that are out of scope. netcoredbg finds them before later variables of the same name."""

    def variables(self) -> list[Variable]:
        method, position, owner = self._method, self._position, self._method.declaring_type
        is_machine = method.name.startswith("MoveNext") and ">d" in simple_name(owner)
        is_listed = not method.is_static and (is_machine or (">b" in method.name and ">c" in simple_name(owner)))
        proxy = self._this_proxy(owner) if is_listed else None
        if not method.is_static and (this := proxy or (None if is_listed else owner)):
            self._found["this"] = Variable("this", this.signature, "this")
        closure = self._found.pop("this") if "this" in self._found and this and is_made_type(this) else None
        self._add_parameters()
        self._add_locals()
        if is_listed:
            self._add_listed(owner, _WHOLE_METHOD if is_machine else None, is_machine=is_machine)
        if closure and this:
            self._add_held(replace(closure, name="<closure>", is_shown=False), this, ())
        for field, scope in self._captured:
            self._move_to_closure(field, scope)
        for each in constants_at(position.pdb, method.assembly.module, method.row, position.point.offset):
            self._add(Variable(each.name, each.type, constant=each.constant, constant_text=_printed(each, method)))
        self._add_primary_parameters()
        for name in self._names_around():
            self._add(Variable(name, OBJECT, problem=_NOT_CAPTURED, is_shown=False))
        return sorted(self._found.values(), key=lambda each: each.name != "this")

    def _add(self, variable: Variable) -> None:
        if variable.root and variable.name in self._stale_names:
            variable = replace(variable, root="", problem=_HIDDEN_BY_NAME)
        if self._is_optimised and variable.root:
            variable = replace(variable, write_problem=_OPTIMISED, place=None)
        if "@" in simple_name(self._method.declaring_type) and _F_SHARP_PLUMBING.fullmatch(variable.name):
            variable = replace(variable, is_shown=False)
        self._found.setdefault(variable.name, variable)

    def _made(self, signature: TypeSig) -> TypeDef | None:
        definition = self._method.assembly.resolve(without_ref(signature))
        return definition if definition and is_made_type(definition) else None

    def _this_proxy(self, owner: TypeDef) -> TypeDef | None:
        """What netcoredbg shows as `this` in a lambda or a state machine."""
        field = next((each for each in owner.fields if ">4" in each.name or ">8" in each.name), None)
        definition = self._method.assembly.resolve(field.type) if field else None
        return self._this_proxy(definition) if field and definition and ">8" in field.name else definition

    def _may_be_written(self, place: Place, scope: range) -> bool:
        written = self._stores.passed(place, self._position, scope, is_mid_statement=self._is_mid_statement)
        # In the other languages a variable starts with its default value.
        return bool(written) or self._is_optimised or self._position.point.document.language != "C#"

    def _add_parameters(self) -> None:
        for slot, each in enumerate(self._method.parameters, not self._method.is_static):
            if (closure := self._made(each.type)) and not each.name:
                for field in closure.fields:
                    if _PLAIN_FIELD.fullmatch(field.name):
                        self._add(Variable(field.name, field.type, closure=closure.name.full))
            elif each.name.startswith(_RANGE_VARIABLES):
                holder = Variable(each.name, each.type, each.name, problem=_IN_QUERY, is_shown=False)
                self._add_range_variables(holder, each.type, ())
            elif each.name:
                place = ("argument", slot)
                is_assigned = each.ref_kind != "out" or self._may_be_written(place, _WHOLE_METHOD)
                self._parameters.add(each.name)
                variable = Variable(each.name, without_ref(each.type), identifier(each.name), is_assigned=is_assigned)
                self._add(replace(variable, place=None if each.ref_kind else place))

    def _add_range_variables(self, holder: Variable, declared: TypeSig, way: tuple[PropertyDef, ...]) -> None:
        """After a `let` or a second `from`, a query's variables travel together in nested anonymous objects."""
        if not isinstance(declared, NamedType) or not (definition := self._method.assembly.resolve(declared)):
            return
        for each in definition.properties:
            its_type = substitute(each.type, declared.arguments)
            if each.name.startswith(_RANGE_VARIABLES):
                self._add_range_variables(holder, its_type, (*way, each))
            else:
                self._add(Variable(each.name, its_type, holder=holder, fields=(*way, each)))

    def _add_locals(self) -> None:
        method, pdb, offset = self._method, self._position.pdb, self._position.point.offset
        body = read_body(method.assembly.module, method.row)
        types = body.local_types() if body else ()
        # netcoredbg takes a slot's name and scope from the first scope that mentions the slot.
        first = {each.slot: each for each in reversed(pdb.local_variables(method.row))}
        scoped = locals_at(pdb, method.row, offset)
        innermost = {each.name: each for each in scoped}
        for each in sorted(scoped, key=lambda local: local.slot):
            if each.slot >= len(types) or _HOISTED.fullmatch(each.name):
                continue
            declared = substitute(types[each.slot], method.declaring_type.signature.arguments, method.method_arguments)
            declared = without_ref(annotate_local(declared, *each.annotations))
            if (closure := self._made(declared)) and ">8" in each.name:
                self._add_listed(closure, each.scope)
            elif closure and _LINK.match(each.name):
                self._add_held(Variable(each.name, declared, each.name, problem=_NO_NAME, is_shown=False), closure, ())
            elif "$" not in each.name and "@" not in each.name:
                seen, place = first[each.slot], ("local", each.slot)
                is_assigned = self._may_be_written(place, each.scope)
                own = None if isinstance(types[each.slot], ByRefType) else place
                variable = Variable(each.name, declared, identifier(each.name), is_assigned=is_assigned, place=own)
                if not seen.start <= offset < seen.end or seen.name != each.name:
                    variable = replace(variable, root="", problem=_SPLIT_SCOPE)
                elif each.name in self._found:
                    variable = replace(variable, root="", problem=_HIDDEN_BY_NAME)
                if each.name not in self._found or each is innermost[each.name]:
                    self._found.pop(each.name, None)
                    self._add(variable)

    def _hoisted_scope(self, index: int) -> range | None:
        """None if the local is out of scope."""
        scopes = hoisted_scopes(self._position.pdb, self._method.row)
        scope = scopes[index] if 0 <= index < len(scopes) else _WHOLE_METHOD
        return scope if self._position.point.offset in scope else None

    def _add_listed(self, owner: TypeDef, own_scope: range | None, *, is_machine: bool = False) -> None:
        """Fields that netcoredbg lists as variables. `own_scope` is given if this method made their holder."""
        for field in (each for each in owner.fields if not each.is_static):
            place, hoisted = (owner.name.full, field.name), _HOISTED.fullmatch(field.name)
            if ">8" in field.name and (closure := self._made(field.type)):
                number = _HOISTED_CLOSURE.fullmatch(field.name)
                # netcoredbg lists a state machine's closures even outside their scope.
                scope = self._hoisted_scope(int(number[1]) - 1) if number else None
                if scope or not number:
                    self._add_listed(closure, scope)
                else:
                    self._stale_names |= {each.name for each in closure.fields}
            elif hoisted and (scope := self._hoisted_scope(int(hoisted[2]) - 1)):
                variable = Variable(hoisted[1], field.type, identifier(hoisted[1]), place=place)
                self._add(replace(variable, is_assigned=self._may_be_written(place, scope)))
            elif not _PLAIN_FIELD.fullmatch(field.name):
                continue
            elif field.name in self._parameters and own_scope:
                self._captured.append((field, own_scope))
            else:
                is_shared = not is_machine and self._stores.elsewhere(place, self._method)
                is_assigned = is_machine or is_shared or not own_scope or self._may_be_written(place, own_scope)
                self._parameters |= {field.name} if is_machine else set()
                variable = Variable(field.name, field.type, identifier(field.name), closure=owner.name.full)
                own = place if own_scope and not is_shared else None
                self._add(replace(variable, is_assigned=is_assigned, is_shared=is_shared, place=own))

    def _add_held(self, holder: Variable, owner: TypeDef, way: tuple[FieldDef, ...]) -> None:
        """Fields of a closure or state machine that netcoredbg takes for an ordinary object."""
        for field in (each for each in owner.fields if not each.is_static):
            hoisted, plain = _HOISTED.fullmatch(field.name), _PLAIN_FIELD.fullmatch(field.name)
            if hoisted and not self._hoisted_scope(int(hoisted[4] or int(hoisted[2]) - 1)):
                continue
            name = "this" if field.name in _THIS_FIELDS else hoisted[1] or hoisted[3] if hoisted else plain and plain[1]
            is_link = name == "this" or _LINK.match(name or field.name)
            if is_link and (closure := self._made(field.type)):
                self._add_held(holder, closure, (*way, field))
            elif name and "$" not in name:
                if name in self._parameters and (holder.problem or way) and not self._is_inner(way):
                    self._found.pop(name, None)  # The closure has the parameter's present value.
                self._parameters |= {name} if plain and field.name != name and not way else set()
                self._add(Variable(name, field.type, holder=holder, fields=(*way, field)))

    def _is_inner(self, way: tuple[FieldDef, ...]) -> bool:
        """Whether the way leads out to the variables of a method around this one, which a parameter shadows."""
        return any(not _HOISTED.fullmatch(each.name) for each in way)

    def _move_to_closure(self, field: FieldDef, scope: range) -> None:
        """A captured parameter is copied to a closure, where netcoredbg skips it because it has seen that name."""
        closure, parameter = field.declaring_type, self._found[field.name]
        place = (closure.name.full, field.name)
        is_shared = self._stores.elsewhere(place, self._method)
        writes = self._stores.passed(place, self._position, scope, is_mid_statement=self._is_mid_statement)
        moved = replace(parameter, closure=closure.name.full, is_shared=is_shared, write_problem=_CAPTURED, place=None)
        for delegate, its_place in [(each, each.place) for each in self._found.values() if each.place]:
            # Only at the start of a statement is it certain which assignments have been passed.
            is_ready = delegate.root and self._stores.passed(its_place, self._position, scope, is_mid_statement=False)
            if is_ready and delegate.is_assigned and self._stores.holds_delegate_of(its_place, closure, self._method):
                moved = replace(moved, root=f"{delegate.root}._target.{parameter.root}", write_problem=None)
                break
        else:
            moved = replace(moved, problem=_CAPTURED) if is_shared or writes > 1 else moved
        self._found[field.name] = moved

    def _add_primary_parameters(self) -> None:
        if this := self._found.get("this"):
            for field in self._position.written_type.fields:
                if name := primary_parameter(field.name):
                    self._add(Variable(name, field.type, holder=this.holder or this, fields=(*this.fields, field)))

    def _names_around(self) -> Iterator[str]:
        """In a lambda or local function: the variables of the method that holds it."""
        position, pdb = self._position, self._position.pdb
        kickoff = pdb.kickoff_methods.get(self._method.row, self._method.row)
        for method in position.written_type.methods:
            if method.name != position.written_method or method.row == kickoff:
                continue
            body = method.assembly.method_at(pdb.move_next_methods.get(method.row, method.row))
            lines = [each for each in pdb.sequence_points(body.row) if not each.is_hidden]
            if lines and min(each.line for each in lines) <= position.point.line <= max(e.end_line for e in lines):
                yield from (each.name for each in method.parameters)
                yield from (each.name for each in pdb.local_variables(body.row))
                hoisted = (_HOISTED.fullmatch(each.name) for each in body.declaring_type.fields)
                yield from (each[1] for each in hoisted if each and each[1])


def _printed(local: LocalConstant, method: MethodDef) -> str:
    kind, value = type_text(local.type), local.constant.value
    if isinstance(value, float):
        return format(value, ".8g" if kind == "float" else ".16g")
    is_enum = local.type != local.constant.type and isinstance(value, int)
    declared = replace(local.type, is_value_type=True) if is_enum and isinstance(local.type, NamedType) else local.type
    text = value_text(local.constant, declared, method.assembly)
    if is_enum:
        return text.replace(f"{kind}.", "").replace(f"({kind})", "")
    return f"{ord(value)} {text}" if kind == "char" and isinstance(value, str) else text
