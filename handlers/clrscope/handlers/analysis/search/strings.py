"""Finds text in string literals, constants, default values and attribute arguments."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.search.code_search import operand_tokens, sites_by_author
from clrscope.handlers.analysis.search.declared_references import flattened, holder_of
from clrscope.handlers.analysis.search.searching import Holder, Search, holder_order
from clrscope.handlers.metadata.attributes import attribute_at
from clrscope.handlers.metadata.blobs import decode_utf8, decode_utf16
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.operands import USER_STRING
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import STRING, NamedType
from clrscope.handlers.types.assembly import Assembly

StringKind = Literal["literal", "utf8", "constant", "default", "attribute"]

_STRING_ELEMENT = 0x0E
_SIZES = {"System.Byte": 1, "System.Int16": 2, "System.Int32": 4, "System.Int64": 8}


class StringHit(NamedTuple):
    assembly: Assembly
    holder: Holder | None
    """None for an attribute of the assembly itself."""
    kind: StringKind
    value: str
    site: Site | None = None


class TextQuery(NamedTuple):
    fragment: str
    case_sensitive: bool

    def position_in(self, text: str) -> int:
        """-1 if it is not there."""
        return text.find(self.fragment) if self.case_sensitive else _folded(text).find(_folded(self.fragment))

    def is_in(self, text: str) -> bool:
        return self.position_in(text) >= 0


def _folded(text: str) -> str:
    """Lower case that does not depend on a letter's neighbours, as that of the Greek sigma does."""
    return text.lower().replace("ς", "σ")


def strings_in(search: Search, assembly: Assembly, query: TextQuery) -> list[StringHit]:
    found: list[StringHit] = []
    for finder in (_in_constants, _in_attributes, _in_code):
        with search.surviving(assembly):
            found += finder(search, assembly, query)
    return sorted(found, key=lambda hit: holder_order(hit.holder) if hit.holder else ("", "", 0))


def _in_code(search: Search, assembly: Assembly, query: TextQuery) -> Iterator[StringHit]:
    module = assembly.module
    values: dict[int, str] = {}
    # Most assemblies of a folder hold no such text, and then their code need not be read.
    if any(query.is_in(decode_utf16(module.heaps.user_strings[start:])) for start in (0, 1)):
        for token in (each for each in operand_tokens(search, module) if table_of(each) == USER_STRING):
            with search.surviving(assembly):
                if query.is_in(text := module.heaps.user_string(row_of(token))):
                    values[token] = text
    with search.surviving(assembly):
        values |= {token: text for token, text in _utf8_literals(module) if query.is_in(text)}
    for author, sites in sites_by_author(search, assembly, values):
        if search.admit(author):
            for site in sites:
                kind: StringKind = "literal" if table_of(site.token) == USER_STRING else "utf8"
                yield StringHit(assembly, search.as_declared(author), kind, values[site.token], site)


def _utf8_literals(module: Module) -> Iterator[tuple[int, str]]:
    """`"text"u8` is a field whose data is the text and a NUL. Nothing else tells it from an array of bytes."""
    table, layouts = module.tables[TableId.FieldRva], module.tables[TableId.ClassLayout]
    sizes = dict(_SIZES)
    if table.count:
        owners = (module.type_name(token_of(TableId.TypeDef, layouts["Parent"][row])) for row in layouts.rows)
        sizes |= {name.full: size for name, size in zip(owners, layouts["ClassSize"][1:], strict=True)}
    for row in table.rows:
        token = token_of(TableId.Field, table["Field"][row])
        stored = module.signatures.field(module.signature_blob(token))
        size = sizes.get(stored.name.full, 0) if isinstance(stored, NamedType) else 0
        if size and any(each.rva <= table["Rva"][row] < each.rva + each.size for each in module.image.sections):
            start = module.image.offset_of(table["Rva"][row])
            if module.image.data.find(0, start, start + size) == start + size - 1:
                text = decode_utf8(module.image.data[start : start + size - 1])
                if "\ufffd" not in text:
                    yield token, text


def _in_constants(search: Search, assembly: Assembly, query: TextQuery) -> Iterator[StringHit]:
    module = assembly.module
    table = module.tables[TableId.Constant]
    for row in table.index("Type").get(_STRING_ELEMENT, ()):
        with search.surviving(assembly):
            if query.is_in(text := decode_utf16(module.heaps.blob(table["Value"][row]))):
                owner = table.token("Parent", row)
                holder = holder_of(search, assembly, owner)
                if holder and search.admit(holder):
                    yield StringHit(
                        assembly, holder, "default" if table_of(owner) == TableId.Param else "constant", text
                    )


def _in_attributes(search: Search, assembly: Assembly, query: TextQuery) -> Iterator[StringHit]:
    module = assembly.module
    table = module.tables[TableId.CustomAttribute]
    for blob, rows in table.index("Value").items():
        with search.surviving(assembly):
            for row in rows if query.is_in(decode_utf8(module.heaps.blob(blob))) else ():
                owner = table.token("Parent", row)
                holder = holder_of(search, assembly, owner)
                if holder is None and table_of(owner) not in (TableId.Assembly, TableId.Module):
                    continue
                fixed, named = attribute_at(module, row).arguments(assembly.enum_storage)
                for declared, value in flattened([*fixed, *named.values()]):
                    is_hit = declared == STRING and isinstance(value, str) and query.is_in(value)
                    if is_hit and (holder is None or search.admit(holder)):
                        yield StringHit(assembly, holder, "attribute", str(value))
