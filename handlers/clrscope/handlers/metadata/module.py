"""One managed file: its tables, and the names and indexes that need no other file."""

from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from clrscope.handlers.base.files import Stamp
from clrscope.handlers.base.lazy import Deriving, lazy
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.heaps import Heaps
from clrscope.handlers.metadata.identity import AssemblyIdentity, read_identity
from clrscope.handlers.metadata.image import Image
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.signatures import Signatures
from clrscope.handlers.metadata.tables import Tables
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig

_SCOPE_COLUMNS = {TableId.TypeRef: "Scope", TableId.ExportedType: "Implementation"}
_MEMBER_LISTS = {TableId.MethodDef: "MethodList", TableId.Field: "FieldList"}
_MAX_UNINDEXED_MEMBERS = 8
_MEMBER_MAPS = {TableId.Property: TableId.PropertyMap, TableId.Event: TableId.EventMap}


class Module(Deriving):
    def __init__(self, path: Path, stamp: Stamp, image: Image) -> None:
        self.path = path
        self.stamp = stamp
        self.image = image
        self.heaps = Heaps(image.streams)
        self.tables = Tables(image.streams)
        self.signatures = Signatures(self.heaps, self.type_name)
        self.identity = self._read_identity()
        self._type_names: dict[int, TypeName] = {}
        self._members_by_name: dict[tuple[TableId, int], dict[str, list[int]]] = {}

    def _read_identity(self) -> AssemblyIdentity:
        if self.tables.count(TableId.Assembly):
            return read_identity(self.tables[TableId.Assembly], 1, self.heaps)
        return AssemblyIdentity(self.name(token_of(TableId.Module, 1)), (0, 0, 0, 0))

    @lazy
    def mvid(self) -> UUID:
        table = self.tables[TableId.Module]
        return self.heaps.guid(table["Mvid"][table.checked(1)])

    @lazy
    def references(self) -> list[AssemblyIdentity]:
        table = self.tables[TableId.AssemblyRef]
        return [read_identity(table, row, self.heaps) for row in table.rows]

    def name(self, token: int) -> str:
        """The Name column of the row that a token names."""
        table = self.tables[table_of(token)]
        return self.heaps.string(table["Name"][table.checked(row_of(token))])

    def enclosing_type(self, type_row: int) -> int:
        """0 for a top-level type."""
        return self._enclosing_types.get(type_row, 0)

    @lazy
    def _enclosing_types(self) -> dict[int, int]:
        table = self.tables[TableId.NestedClass]
        return dict(zip(table["Nested"], table["Enclosing"], strict=True))

    def nested_types(self, type_row: int) -> list[int]:
        table = self.tables[TableId.NestedClass]
        return [table["Nested"][row] for row in table.index("Enclosing").get(type_row, ())]

    def type_name(self, token: int, depth: int = 0) -> TypeName:
        """For a TypeDef, TypeRef or ExportedType token."""
        name = self._type_names.get(token)
        if name is None:
            name = self._type_names[token] = self._read_type_name(token, depth)
        if len(name.path) > MAX_NESTING:
            raise MalformedError(f"types nest deeper than {MAX_NESTING} levels")
        return name

    def _read_type_name(self, token: int, depth: int) -> TypeName:
        if depth > MAX_NESTING:
            raise MalformedError(f"types nest in a cycle, or deeper than {MAX_NESTING} levels")
        table = self.tables[table_of(token)]
        row = table.checked(row_of(token))
        if table.id == TableId.TypeDef:
            outer = self.enclosing_type(row)
            scope = outer and token_of(TableId.TypeDef, outer)
        elif table.id in _SCOPE_COLUMNS:
            scope = table.token(_SCOPE_COLUMNS[table.id], row)
        else:
            raise MalformedError(f"a {table.id.name} row stands where a type's name should")
        name, namespace = self.heaps.string(table["Name"][row]), self.heaps.string(table["Namespace"][row])
        if table_of(scope) == table.id:
            return self.type_name(scope, depth + 1).nested(f"{namespace}.{name}" if namespace else name)
        home = self.references[row_of(scope) - 1] if table_of(scope) == TableId.AssemblyRef else self.identity
        return TypeName.top_level(namespace, name, home.name)

    def type_signature(self, token: int) -> TypeSig:
        """For a TypeDef, TypeRef or TypeSpec token. Only a TypeSpec says whether it is a value type."""
        if table_of(token) != TableId.TypeSpec:
            return NamedType(self.type_name(token))
        table = self.tables[TableId.TypeSpec]
        return self.signatures.specification(table["Signature"][table.checked(row_of(token))])

    @lazy
    def type_rows(self) -> dict[str, int]:
        """TypeDef rows by full metadata name. Row 1, the holder of global members, is `<Module>`."""
        table = self.tables[TableId.TypeDef]
        namespaces, names = self.heaps.strings_at(table["Namespace"]), self.heaps.strings_at(table["Name"])
        full = [f"{namespace}.{name}" if namespace else name for namespace, name in zip(namespaces, names, strict=True)]
        for row in table.rows:
            if outer := self._enclosing_types.get(row):
                # Compilers put a type after the one that encloses it. Anything else takes the slow, checked way.
                is_known = outer < row and full[outer].count("+") < MAX_NESTING - 1
                full[row] = f"{full[outer]}+{full[row]}" if is_known else self.type_name(token_of(table.id, row)).full
        return {full[row]: row for row in reversed(table.rows)}

    @lazy
    def type_rows_by_dotted_name(self) -> dict[str, int]:
        """Debuggers and stack traces write a dot before a nested type's name."""
        return {name.replace("+", "."): row for name, row in self.type_rows.items()}

    @lazy
    def forwarders(self) -> dict[str, TypeName]:
        """Types that live in another assembly, by full name. Each `assembly` is the destination."""
        rows = self.tables[TableId.ExportedType].rows
        names = (self.type_name(token_of(TableId.ExportedType, row)) for row in rows)
        return {name.full: name for name in names if name.assembly != self.identity.name}

    @lazy
    def types_in_other_modules(self) -> dict[str, str]:
        """In an assembly of several files, the file of each public top-level type that is not in this one."""
        table = self.tables[TableId.ExportedType]
        homes = ((row, table.token("Implementation", row)) for row in table.rows if self.tables.count(TableId.File))
        return {
            self.type_name(token_of(table.id, row)).full: self.name(home)
            for row, home in homes
            if table_of(home) == TableId.File
        }

    def member_rows(self, table: TableId, type_row: int) -> Sequence[int]:
        """A type's rows of the MethodDef, Field, Property or Event table."""
        if table in _MEMBER_LISTS:
            return self.tables[TableId.TypeDef].run(_MEMBER_LISTS[table], type_row)
        members = self.tables[_MEMBER_MAPS[table]]
        return [row for entry in members.children("Parent", type_row) for row in members.run("List", entry)]

    def member_rows_named(self, table: TableId, type_row: int, name: str) -> Sequence[int]:
        """Those of `member_rows` with exactly this name."""
        by_name = self._members_by_name.get(key := (table, type_row))
        if by_name is None:
            cells, rows = self.tables[table]["Name"], self.member_rows(table, type_row)
            names = zip(rows, self.heaps.strings_at([cells[row] for row in rows]), strict=True)
            if len(rows) <= _MAX_UNINDEXED_MEMBERS:
                return [row for row, each in names if each == name]
            by_name = {}
            for row, each in names:
                by_name.setdefault(each, []).append(row)
            self._members_by_name[key] = by_name
        return by_name.get(name, ())

    def declaring_type_row(self, member_token: int) -> int:
        """The inverse of `member_rows`."""
        table = self.tables[table_of(member_token)]
        row, types = table.checked(row_of(member_token)), self.tables[TableId.TypeDef]
        if table.id in _MEMBER_LISTS:
            return types.run_owner(_MEMBER_LISTS[table.id], row)
        members = self.tables[_MEMBER_MAPS[table.id]]
        return types.checked(members["Parent"][members.run_owner("List", row)])

    def member_parent(self, token: int) -> TypeSig:
        """The type that a MethodDef, Field or MemberRef token names a member of."""
        if table_of(token) == TableId.MemberRef:
            table = self.tables[TableId.MemberRef]
            token = table.token("Class", table.checked(row_of(token)))
            if table_of(token) == TableId.ModuleRef:
                return NamedType(TypeName.top_level("", "<Module>", self.name(token)))
            if table_of(token) != TableId.MethodDef:
                return self.type_signature(token)
        if table_of(token) not in _MEMBER_LISTS:
            raise MalformedError("a token that should name a member does not")
        return self.type_signature(token_of(TableId.TypeDef, self.declaring_type_row(token)))

    def signature_blob(self, token: int) -> int:
        table = self.tables[table_of(token)]
        return table["Signature"][table.checked(row_of(token))]
