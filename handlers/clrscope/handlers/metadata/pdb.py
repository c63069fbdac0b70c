"""Portable PDBs: documents, sequence points, locals, state machines, embedded source and Source Link."""

import hashlib
import json
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote
from uuid import UUID

from clrscope.handlers.base.files import inflate
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8
from clrscope.handlers.metadata.heaps import Heaps, read_streams
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.tables import Tables, read_row_counts

_HASH_ALGORITHMS = {
    UUID("406ea660-64cf-4c82-b6f0-42d48172a799"): "md5",
    UUID("ff1816ec-aa5e-4d10-87f7-6f4963833460"): "sha1",
    UUID("8829d00f-11b8-4213-878b-770e8597ac16"): "sha256",
    UUID("d99cfeb1-8c43-444a-8a6c-b61269d2a0bf"): "sha384",
    UUID("ef2d1afc-6550-46d6-b14b-d70afe9a5566"): "sha512",
}
_LANGUAGES = {
    UUID("3f5162f8-07c6-11d3-9053-00c04fa302a1"): "C#",
    UUID("3a12d0b8-c26c-11d0-b442-00a0244a1dd2"): "Visual Basic",
    UUID("ab4f38c9-b6e6-43ba-be3b-58080b2ccce3"): "F#",
}
_EMBEDDED_SOURCE = UUID("0e8a571b-6926-466e-b4ad-8ab04611f5fe")
_SOURCE_LINK = UUID("cc110556-a091-4d38-9fec-25ab9a351a6a")
HIDDEN_LINE = 0xFEEFEE
_HIDDEN_LOCAL = 0x1
_MAX_PATH_BYTES = 2**15


class Document(NamedTuple):
    row: int
    path: str
    """As the compiler saw it, after any PathMap. It may be another system's path."""
    language: str | None
    hash_algorithm: str | None
    checksum: bytes

    def matches(self, content: bytes) -> bool:
        """Whether this is the file that was compiled, allowing for a checkout that changed its line ends."""
        if self.hash_algorithm is None:
            return False
        unix = content.replace(b"\r\n", b"\n")
        forms = (content, unix, unix.replace(b"\n", b"\r\n"))
        digests = (hashlib.new(self.hash_algorithm, form, usedforsecurity=False).digest() for form in forms)
        return self.checksum in digests


class SequencePoint(NamedTuple):
    offset: int
    document: Document
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def is_hidden(self) -> bool:
        return self.line == HIDDEN_LINE


class LocalVariable(NamedTuple):
    slot: int
    name: str
    start: int
    end: int
    """The IL offsets of its scope."""
    is_hidden: bool


class PortablePdb:
    """Methods are named by their MethodDef row in the assembly."""

    def __init__(self, data: bytes) -> None:
        streams = read_streams(data)
        header = BlobReader(streams.get("#Pdb", b""))
        self.id = header.take(20)
        _entry_point, referenced = header.unpack("IQ")
        self.heaps = Heaps(streams)
        self.tables = Tables(streams, read_row_counts(header, referenced))
        self._points: dict[tuple[int, int], SequencePoint | None] = {}

    @lazy
    def documents(self) -> list[Document]:
        table, heaps = self.tables[TableId.Document], self.heaps
        return [
            Document(
                row,
                self._document_name(table["Name"][row]),
                _LANGUAGES.get(heaps.guid(table["Language"][row])),
                _HASH_ALGORITHMS.get(heaps.guid(table["HashAlgorithm"][row])),
                heaps.blob(table["Hash"][row]),
            )
            for row in table.rows
        ]

    def _document_name(self, blob: int) -> str:
        reader = BlobReader(self.heaps.blob(blob))
        separator = reader.take(1).strip(b"\0")
        parts, size = [], 0
        while reader.remaining:
            parts.append(self.heaps.blob(reader.unsigned()))
            size += len(parts[-1]) + 1
            if size > _MAX_PATH_BYTES:
                raise MalformedError("a document's name is longer than any path")
        return decode_utf8(separator.join(parts))

    def _document(self, row: int) -> Document:
        return self.documents[self.tables[TableId.Document].checked(row) - 1]

    def methods_in(self, document: Document) -> list[int]:
        """Methods with a sequence point in the document."""
        table = self.tables[TableId.MethodDebugInformation]
        by_document = table.index("Document")
        # Document 0 marks a method with no code, or one that spans several files.
        spanning = [
            row
            for row in by_document.get(0, ())
            if table["SequencePoints"][row] and any(p.document == document for p in self.sequence_points(row))
        ]
        return sorted([*by_document.get(document.row, ()), *spanning])

    def sequence_points(self, method: int) -> list[SequencePoint]:
        """In IL order, hidden ones included."""
        table = self.tables[TableId.MethodDebugInformation]
        if method not in table.rows or not table["SequencePoints"][method]:
            return []
        reader = BlobReader(self.heaps.blob(table["SequencePoints"][method]))
        reader.unsigned()  # The signature of the locals.
        document = self._document(table["Document"][method] or reader.unsigned())
        points: list[SequencePoint] = []
        offset, line, column = 0, -1, 0
        while reader.remaining:
            step = reader.unsigned()
            if points and not step:
                document = self._document(reader.unsigned())
                continue
            offset += step
            lines = reader.unsigned()
            columns = reader.signed() if lines else reader.unsigned()
            if not lines and not columns:
                points.append(SequencePoint(offset, document, HIDDEN_LINE, 0, HIDDEN_LINE, 0))
                continue
            if line < 0:
                line, column = reader.unsigned(), reader.unsigned()
            else:
                line, column = line + reader.signed(), column + reader.signed()
            if min(line, column, column + columns) < 0:
                raise MalformedError("a sequence point lies before the start of its file or line")
            points.append(SequencePoint(offset, document, line, column, line + lines, column + columns))
        return points

    def point_at(self, method: int, offset: int) -> SequencePoint | None:
        """The last visible point at or before an IL offset."""
        if (key := (method, offset)) not in self._points:
            earlier = [p for p in self.sequence_points(method) if p.offset <= offset and not p.is_hidden]
            self._points[key] = earlier[-1] if earlier else None
        return self._points[key]

    def local_variables(self, method: int) -> list[LocalVariable]:
        scopes, variables = self.tables[TableId.LocalScope], self.tables[TableId.LocalVariable]
        return [
            LocalVariable(
                variables["Index"][row],
                self.heaps.string(variables["Name"][row]),
                scopes["Start"][scope],
                scopes["Start"][scope] + scopes["Length"][scope],
                bool(variables["Attributes"][row] & _HIDDEN_LOCAL),
            )
            for scope in scopes.children("Method", method)
            for row in scopes.run("VariableList", scope)
        ]

    @lazy
    def kickoff_methods(self) -> dict[int, int]:
        """The async or iterator method that the user wrote, by its state machine's MoveNext."""
        table = self.tables[TableId.StateMachineMethod]
        return dict(zip(table["MoveNext"][1:], table["Kickoff"][1:], strict=True))

    @lazy
    def move_next_methods(self) -> dict[int, int]:
        """The inverse of `kickoff_methods`."""
        return {kickoff: move_next for move_next, kickoff in self.kickoff_methods.items()}

    def custom_information(self, owner: int, kind: UUID) -> Iterator[bytes]:
        table = self.tables[TableId.CustomDebugInformation]
        for row in table.children("Parent", owner):
            if self.heaps.guid(table["Kind"][row]) == kind:
                yield self.heaps.blob(table["Value"][row])

    def embedded_source(self, document: Document) -> bytes | None:
        for blob in self.custom_information(token_of(TableId.Document, document.row), _EMBEDDED_SOURCE):
            (size,) = BlobReader(blob).unpack("I")
            try:
                return inflate(blob[4:], size, "embedded source") if size else blob[4:]
            except ValueError as error:
                raise MalformedError(str(error)) from error
        return None

    @lazy
    def source_link(self) -> dict[str, str]:
        """URL patterns by path pattern."""
        for blob in self.custom_information(token_of(TableId.Module, 1), _SOURCE_LINK):
            try:
                return {path: url for path, url in json.loads(blob)["documents"].items() if isinstance(url, str)}
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                raise MalformedError("the Source Link map is not valid JSON of its kind") from error
        return {}

    def source_link_url(self, document: Document) -> str | None:
        """The most specific pattern wins, and paths match in any case."""
        path = document.path
        for pattern in sorted(self.source_link, key=lambda each: len(each.removesuffix("*")), reverse=True):
            prefix = pattern.removesuffix("*")
            if prefix == pattern and path.lower() == pattern.lower():
                return self.source_link[pattern]
            if prefix != pattern and path[: len(prefix)].lower() == prefix.lower():
                rest = quote(path[len(prefix) :].replace("\\", "/"), errors="replace")
                return self.source_link[pattern].replace("*", rest, 1)
        return None
