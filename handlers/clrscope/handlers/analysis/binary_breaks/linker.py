"""Binds one assembly's references as the runtime would, and says which do not bind."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from clrscope.handlers.analysis.binary_breaks.access import can_see_type, can_use_member
from clrscope.handlers.analysis.binary_breaks.constraints import broken_constraint
from clrscope.handlers.analysis.binary_breaks.problems import FILE_NOT_FOUND, TYPE_LOAD, Problem, member_name
from clrscope.handlers.analysis.binary_breaks.uses import signature_types
from clrscope.handlers.analysis.il.sites import FIELD_ACCESS, Site
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blob_search import BlobSearch, spellings_in, type_spelling
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import without_instantiation
from clrscope.handlers.metadata.flags import FieldFlags
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig, parts, substitute, walk
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import long_signature
from clrscope.handlers.types.csharp.type_text import full_name, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.references import MEMBER_TABLES, MemberReference

_LOCALS_HEADER = b"\x07"
_CHECKS_ACCESS = ("newarr", "castclass", "isinst", "box", "unbox", "unbox.any")
_MAX_NAMESAKES_SHOWN = 3


class Linker:
    """Each check gives the root cause alone: a missing type's members have no problem of their own."""

    def __init__(self, assembly: Assembly, *, checks_versions: bool = True) -> None:
        self.assembly = assembly
        self._checks_versions = checks_versions
        self.module = assembly.module
        self._types: dict[tuple[str, str | None], Problem | None] = {}
        self._assemblies: dict[tuple[str, Assembly], Problem | None] = {}
        self._constraints: dict[tuple[TypeParameter, str, str | None], str | None] = {}
        self._type_lists = cache(self.module.signatures.type_list)
        self._references: dict[int, MemberReference] = {}

    def reference(self, token: int) -> MemberReference:
        if token not in self._references:
            self._references[token] = MemberReference(self.assembly, token)
        return self._references[token]

    def assembly_problem(self, name: str, asker: Assembly | None = None) -> Problem | None:
        """`asker` is the assembly whose forwarder names it, if it is not this one's own reference."""
        key = name, asker or self.assembly
        if key not in self._assemblies:
            self._assemblies[key] = self._assembly_problem(*key)
        return self._assemblies[key]

    def _assembly_problem(self, name: str, asker: Assembly) -> Problem | None:
        found = asker.scope.find(name)
        if found is None:
            if damaged := next(iter(asker.scope.candidates(name)), None):
                return Problem("unreadableAssembly", FILE_NOT_FOUND, name, name, f"{damaged} is not valid.")
            return Problem("missingAssembly", FILE_NOT_FOUND, name, name, f"{name} is not among what would load.")
        wanted = next((each.version for each in asker.module.references if each.name == name), ())
        identity = found.module.identity
        if self._checks_versions and identity.version < wanted:
            text = f"{name} is there as {identity.version_text}. The runtime refuses a version lower than is asked for."
            return Problem("versionTooLow", FILE_NOT_FOUND, name, name, text)
        return None

    def type_problem(self, name: TypeName) -> Problem | None:
        if name.assembly in (None, self.assembly.name):
            return None
        key = name.full, name.assembly
        if key not in self._types:
            self._types[key] = self._type_problem(name)
        return self._types[key]

    def _type_problem(self, name: TypeName) -> Problem | None:
        asker, home = self.assembly, name.assembly or ""
        outermost = TypeName.top_level(name.namespace, name.path[0]).full
        for _ in range(MAX_NESTING):
            problem, found = self.assembly_problem(home, asker), asker.scope.find(home)
            if problem or found is None:
                return problem
            if definition := found.own_type(name.full):
                return self._definition_problem(name, definition)
            forwarder = found.module.forwarders.get(outermost)
            if forwarder is None:
                break
            asker, home = found, forwarder.assembly or ""
        return Problem("missingType", TYPE_LOAD, name.full, home, f"{home} neither defines nor forwards the type.")

    def _definition_problem(self, name: TypeName, definition: TypeDef) -> Problem | None:
        home = definition.assembly.name
        if self._is_spelled(name, as_value_type=not definition.is_value_type):
            was = "reference" if definition.is_value_type else "value"
            text = f"It is a {definition.kind.value}, but was a {was} type when the code was compiled."
            return Problem("kindChanged", TYPE_LOAD, name.full, home, text)
        return None

    def _is_spelled(self, name: TypeName, *, as_value_type: bool) -> bool:
        """Whether this assembly's own declarations or locals take the type for that kind."""
        spellings = (type_spelling(token, as_value_type) for token in self._type_references.get(name.full, ()))
        needles = self._spellings.intersection(spellings)
        return bool(needles) and any(
            isinstance(part, NamedType) and part.is_value_type == as_value_type and part.name == name
            for signature in self._signature_types(BlobSearch(self.module, needles))
            for part in walk(signature)
        )

    @lazy
    def _spellings(self) -> set[bytes]:
        return spellings_in(self.module.heaps.blobs, only_references=True)

    @lazy
    def _type_references(self) -> dict[str, list[int]]:
        tokens: dict[str, list[int]] = {}
        for row in self.module.tables[TableId.TypeRef].rows:
            token = token_of(TableId.TypeRef, row)
            with suppress(MalformedError):  # The sweep reports each row's damage.
                tokens.setdefault(self.module.type_name(token).full, []).append(token)
        return tokens

    def _signature_types(self, found: BlobSearch) -> Iterator[TypeSig]:
        def blobs(table: TableId) -> set[int]:
            return {self.module.tables[table]["Signature"][row] for row in found.rows(table)}

        decode = self.module.signatures
        for method in map(decode.method, blobs(TableId.MethodDef)):
            yield from (method.return_type, *method.parameters)
        yield from map(decode.field, blobs(TableId.Field))
        yield from map(decode.specification, blobs(TableId.TypeSpec))
        for blob in blobs(TableId.StandAloneSig):
            if self.module.heaps.blob(blob).startswith(_LOCALS_HEADER):
                yield from decode.type_list(blob)

    def member_problem(self, token: int) -> Problem | None:
        reference = self.reference(token)
        name = reference.parent_name
        owner = self.assembly.resolve(name) if name else None
        if name is None or owner is None or owner.module is self.module or self.type_problem(name):
            return None
        member = reference.definition
        if member is None:
            return self._missing(reference, owner)
        if isinstance(member, FieldDef) and member.flags & FieldFlags.LITERAL:
            text = "The field is a constant, which has no storage."
            return Problem("missingField", "MissingFieldException", member_name(member), owner.assembly.name, text)
        is_usable = can_see_type(self.assembly, owner) and can_use_member(self.assembly, member)
        return None if is_usable else _inaccessible(member)

    def _missing(self, reference: MemberReference, owner: TypeDef) -> Problem | None:
        is_field, types = reference.is_field, signature_types(reference)
        if not is_field and any(base.definition is None for base in base_chain(owner)):
            return None
        result, *parameters = (type_text(substitute(each, owner.signature.arguments)) for each in types)
        static = "" if is_field or reference.signature.has_this else "static "
        wanted = f"{static}{result} {reference.name}" + ("" if is_field else f"({', '.join(parameters)})")
        members = (*owner.fields, *owner.properties, *owner.methods)
        namesakes = [long_signature(each) for each in members if each.name == reference.name]
        there = "; ".join(namesakes[:_MAX_NAMESAKES_SHOWN])
        text = f"The type has only: {there}." if there else f"The type declares no {reference.name}."
        if any(self._changed_kind(part) for each in types for part in walk(each)):
            text += " A type in the signature changed between class and struct."
        name, home = f"{full_name(owner.signature)}: {wanted}", owner.assembly.name
        if is_field:
            return Problem("missingField", "MissingFieldException", name, home, text)
        return Problem("missingMethod", "MissingMethodException", name, home, text)

    def _changed_kind(self, signature: TypeSig) -> bool:
        definition = self.assembly.resolve(signature)
        return isinstance(signature, NamedType) and bool(
            definition and definition.is_value_type != signature.is_value_type
        )

    def is_hidden(self, name: TypeName) -> bool:
        definition = self.assembly.resolve(name)
        return definition is not None and not can_see_type(self.assembly, definition)

    def depends_on_site(self, token: int) -> bool:
        """Whether a member that binds can still fail at some instructions."""
        member = self.reference(token).definition
        if member is None or member.module is self.module:
            return False
        if member.access is not Access.PUBLIC:
            return True
        if isinstance(member, FieldDef):
            return not member.is_static
        owner = member.declaring_type
        return owner.is_abstract and not owner.is_interface and (member.is_abstract or member.name == ".ctor")

    def instruction_problem(self, site: Site) -> Problem | None:
        """What is wrong with the way that an instruction uses a type or member that binds."""
        if table_of(site.token) not in MEMBER_TABLES:
            return self._type_operand_problem(site)
        member, opcode = self.reference(site.token).definition, site.opcode.name
        if member is None:
            return None
        owner = member.declaring_type
        if member.access is not Access.PUBLIC and not can_use_member(self.assembly, member, site.method.declaring_type):
            return _inaccessible(member)
        if isinstance(member, FieldDef):
            if opcode in FIELD_ACCESS and opcode[2] == "s" and not member.is_static:
                text = "The field is used as static, but is not."
                return Problem(
                    "missingField", "InvalidProgramException", member_name(member), owner.assembly.name, text
                )
        elif opcode == "newobj" and owner.is_abstract:
            name, text = full_name(owner.signature), "The class is abstract, and cannot be created."
            return Problem("abstractUse", "InvalidOperationException", name, owner.assembly.name, text)
        elif opcode == "call" and member.is_abstract and not member.is_static and not owner.is_interface:
            text = "The method is abstract, and has no body to call."
            return Problem("abstractUse", "BadImageFormatException", member_name(member), owner.assembly.name, text)
        return None

    def _type_operand_problem(self, site: Site) -> Problem | None:
        definition = self.assembly.resolve(self.module.type_signature(site.token))
        if site.opcode.name not in _CHECKS_ACCESS or not definition or can_see_type(self.assembly, definition):
            return None
        name, text = full_name(definition.signature), f"The type is {definition.effective_access.value}."
        return Problem("inaccessible", "TypeAccessException", name, definition.assembly.name, text)

    def instantiation_problem(self, token: int) -> Problem | None:
        """For a TypeSpec or a MethodSpec."""
        if table_of(token) == TableId.TypeSpec:
            return self.constraint_problem(self.module.type_signature(token))
        arguments = self._type_lists(self.module.tables[TableId.MethodSpec]["Instantiation"][row_of(token)])
        method = self.reference(without_instantiation(self.module, token)).definition
        if isinstance(method, MethodDef) and method.module is not self.module:
            found = self._violation(method.type_parameters, arguments, "VerificationException")
            if found:
                return found
        return next(filter(None, map(self.constraint_problem, arguments)), None)

    def constraint_problem(self, signature: TypeSig) -> Problem | None:
        if not (inner := parts(signature)):
            return None
        definition = self.assembly.resolve(signature)
        found = definition and self._violation(definition.type_parameters, inner, TYPE_LOAD)
        return found or next(filter(None, map(self.constraint_problem, inner)), None)

    def _violation(
        self, parameters: Sequence[TypeParameter], arguments: Sequence[TypeSig], exception: str
    ) -> Problem | None:
        for parameter, argument in zip(parameters, arguments, strict=False):
            if broken := self._broken_constraint(parameter, argument):
                owner = parameter.owner
                name = full_name(owner.signature) if isinstance(owner, TypeDef) else member_name(owner)
                text = f"{type_text(argument)} does not meet the constraint {parameter.name} : {broken}."
                return Problem("constraintViolated", exception, name, owner.assembly.name, text)
        return None

    def _broken_constraint(self, parameter: TypeParameter, argument: TypeSig) -> str | None:
        if not isinstance(argument, NamedType):
            return broken_constraint(parameter, argument, self.assembly)
        key = parameter, argument.name.full, argument.name.assembly
        if key not in self._constraints:
            self._constraints[key] = broken_constraint(parameter, argument, self.assembly)
        return self._constraints[key]

    def site_problem(self, site: Site) -> Problem | None:
        """The first thing that fails when the runtime compiles this instruction."""
        token = site.token
        if table_of(token) not in MEMBER_TABLES:
            return self.signature_problem(self.module.type_signature(token)) or self.instruction_problem(site)
        reference = self.reference(token)
        for each in (reference.parent, *reference.method_arguments):
            if found := self.signature_problem(each):
                return found
        found = self.member_problem(token) or self.instruction_problem(site)
        return found or (self.instantiation_problem(token) if table_of(token) == TableId.MethodSpec else None)

    def signature_problem(self, signature: TypeSig) -> Problem | None:
        names = (part.name for part in walk(signature) if isinstance(part, NamedType))
        return next(filter(None, map(self.type_problem, names)), None) or self.constraint_problem(signature)


def _inaccessible(member: MethodDef | FieldDef) -> Problem:
    exception = "FieldAccessException" if isinstance(member, FieldDef) else "MethodAccessException"
    owner = member.declaring_type.effective_access
    is_own_fault = member.access.rank >= owner.rank
    text = f"The {member.kind.value} is {member.access.value}." if is_own_fault else f"Its type is {owner.value}."
    return Problem("inaccessible", exception, member_name(member), member.assembly.name, text)
