"""The rows of one assembly that may mention a type, found on integers and bytes."""

from clrscope.handlers.analysis.search.type_patterns import TypePattern, mentioned_names
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blob_search import BlobSearch, type_spellings
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.metadata.typesigs import PRIMITIVES
from clrscope.handlers.types.assembly import Assembly

_VECTOR, _ARRAY = b"\x1d", b"\x14"


class Mentions:
    """Everything here is a candidate. `pattern` decides, on the decoded signature."""

    def __init__(self, assembly: Assembly, pattern: TypePattern) -> None:
        self.assembly = assembly
        self.module = assembly.module
        self.pattern = pattern
        self.names = {
            token: name
            for token, name in mentioned_names(self.module, pattern.query)
            if table_of(token) != TableId.ExportedType and pattern.matches_name(name)
        }
        """By TypeDef or TypeRef token."""

    @lazy
    def signatures(self) -> BlobSearch:
        needles = [spelling for token in self.names for spelling in type_spellings(token)]
        needles += [bytes([code]) for code, each in PRIMITIVES.items() if self.pattern.matches_name(each.name)]
        return BlobSearch(self.module, [_VECTOR, _ARRAY] if self.pattern.is_any_array else needles)

    @lazy
    def type_tokens(self) -> list[int]:
        """`names`, and the TypeSpecs that hold one of them at any depth."""
        return [*self.names, *(token_of(TableId.TypeSpec, row) for row in self.signatures.rows(TableId.TypeSpec))]
