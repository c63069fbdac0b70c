"""The places in an assembly that use a type or a member, in code or in a declaration."""

from collections.abc import Collection
from typing import NamedTuple

from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.analysis.il.sites import FIELD_ACCESS, Site, sites_of_tokens
from clrscope.handlers.analysis.il.user_code import parts_of
from clrscope.handlers.analysis.search.code_references import code_references
from clrscope.handlers.analysis.search.declared_references import declared_references, holder_of
from clrscope.handlers.analysis.search.mentions import Mentions
from clrscope.handlers.analysis.search.searching import Holder, Search
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import with_instantiations
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import TypeName, TypeSig
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.references import MemberReference

_USAGE_BY_OPCODE = {**FIELD_ACCESS, "newobj": "new", "call": "call", "callvirt": "call"}
_USAGE_BY_OPCODE |= {"ldftn": "delegate", "ldvirtftn": "delegate", "catch": "catch"}
_USAGE_BY_KIND = {"baseType": "derives", "interface": "implements", "attribute": "attribute"}
_USAGE_BY_KIND["attributeArg"] = "attribute"


class Use(NamedTuple):
    assembly: Assembly
    usage: str
    holder: Holder | None
    """As the user wrote it. None for the assembly itself."""
    site: Site | None = None

    @classmethod
    def at(cls, site: Site) -> "Use":
        return cls(site.assembly, _USAGE_BY_OPCODE.get(site.opcode.name, "type"), site.user_method, site)

    @property
    def point(self) -> SequencePoint | None:
        """A PDB has no line for a declaration, so that of its first statement stands in."""
        if self.site:
            return self.site.point
        pdb = self.assembly.symbols.pdb
        if pdb is None or self.holder is None:
            return None
        try:
            methods = self.holder.methods if isinstance(self.holder, TypeDef) else methods_of(self.holder)
            parts = (part for method in methods for part in parts_of(method))
            points = [each for part in parts for each in pdb.sequence_points(part.row) if not each.is_hidden]
        except MalformedError:
            return None
        return min(points, key=lambda point: (point.document.row, point.line), default=None)


def type_uses(search: Search, assembly: Assembly, name: TypeName) -> list[Use]:
    mentions = Mentions(assembly, _Exactly(name, assembly))
    in_code = [Use.at(each.site) for each in code_references(search, mentions) if each.site]
    declared = declared_references(search, mentions)
    uses = [*in_code, *(Use(assembly, _USAGE_BY_KIND.get(each.kind, "signature"), each.holder) for each in declared)]
    return list(dict.fromkeys(uses))


def uses_through_signatures(search: Search, assembly: Assembly, name: TypeName) -> list[Use]:
    """Uses of other assemblies' members whose signature names the type."""
    mentions = Mentions(assembly, _Exactly(name, assembly))
    tokens = (token_of(TableId.MemberRef, row) for row in mentions.signatures.rows(TableId.MemberRef))
    naming = [
        each
        for each in tokens
        if any(map(mentions.pattern.occurs_in, signature_types(MemberReference(assembly, each))))
    ]
    return token_uses(search, assembly, naming)


def signature_types(reference: MemberReference) -> list[TypeSig]:
    """A field's type, or a method's result and then its parameters."""
    if reference.is_field:
        return [reference.field_type]
    return [reference.signature.return_type, *reference.signature.parameters]


class _Exactly(TypePattern):
    """A typed name is matched loosely. This one comes from metadata."""

    def __init__(self, name: TypeName, assembly: Assembly) -> None:
        super().__init__(name.full, assembly.scope, case_sensitive=True)
        self._name = name

    def matches_name(self, name: TypeName) -> bool:
        return name == self._name


def token_uses(search: Search, assembly: Assembly, tokens: Collection[int]) -> list[Use]:
    """Instructions, attributes and explicit implementations that hold one of the assembly's member tokens."""
    module = assembly.module
    uses = [Use.at(site) for site in sites_of_tokens(assembly, with_instantiations(module, tokens))]
    references = [token for token in tokens if table_of(token) == TableId.MemberRef]
    attributes, explicit = module.tables[TableId.CustomAttribute], module.tables[TableId.MethodImpl]
    for row in attributes.rows_naming("Constructor", references):
        uses.append(Use(assembly, "attribute", holder_of(search, assembly, attributes.token("Parent", row))))
    for row in explicit.rows_naming("Declaration", references):
        if table_of(body := explicit.token("Body", row)) == TableId.MethodDef:
            uses.append(Use(assembly, "implements", assembly.method_at(row_of(body))))
    return uses
