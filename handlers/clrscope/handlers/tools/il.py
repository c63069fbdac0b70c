"""Handlers of specs/tools/il.yaml."""

from collections.abc import Iterator

from clrscope.generated.models.il import GetMethodIlRequest, GetMethodIlResult
from clrscope.handlers.analysis.il.calls import method_name
from clrscope.handlers.analysis.il.listing import Listing
from clrscope.handlers.analysis.il.sites import unreadable_body
from clrscope.handlers.analysis.il.user_code import describe_part, is_boilerplate, parts_of
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.method_selection import find_methods
from clrscope.handlers.calls.targets import report_unreadable
from clrscope.handlers.calls.text_paging import text_page
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.metadata.pdb import Document, SequencePoint
from clrscope.handlers.present.notes import bodies_note
from clrscope.handlers.source.documents import NoSourceError, SourceFiles, file_name
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import long_signature, name_of, short_signature
from clrscope.handlers.types.members import MethodDef

_MAX_STATEMENT_CHARS = 160
_MAX_OVERLOADS_LISTED = 60


class _Statements:
    """Words a sequence point, with its text if the file that was compiled is embedded or on disk."""

    def __init__(self, call: Call) -> None:
        self._files = SourceFiles(call.services, call.monitor, call.inputs, may_fetch=False)
        self._lines: dict[Document, list[str]] = {}

    def describe(self, assembly: Assembly, point: SequencePoint) -> str:
        place = f"{file_name(point.document.path)}:{point.line}"
        lines = self._lines_of(assembly, point.document)
        if not 0 < point.line <= len(lines):
            return place
        is_one_line = point.end_line == point.line
        # Columns count UTF-16 units.
        units = lines[point.line - 1].encode("utf-16-le", "replace")
        span = units[2 * (point.column - 1) : 2 * (point.end_column - 1) if is_one_line else None]
        text = span.decode("utf-16-le", "replace").strip()
        is_whole = is_one_line and len(text) <= _MAX_STATEMENT_CHARS
        return f"{place}  {text if is_whole else text[:_MAX_STATEMENT_CHARS] + ' ...'}"

    def _lines_of(self, assembly: Assembly, document: Document) -> list[str]:
        pdb = assembly.symbols.pdb
        if document not in self._lines:
            try:
                self._lines[document] = self._files.get(pdb, document, assembly.path).text.split("\n") if pdb else []
            except (NoSourceError, MalformedError):
                self._lines[document] = []
        return self._lines[document]


def get_method_il(request: GetMethodIlRequest, call: Call) -> GetMethodIlResult:
    methods = find_methods(request, call, non_public=request.include_non_public)
    statements = _Statements(call)
    parts = [part for method in methods for part in parts_of(method) if part == method or not is_boilerplate(part)]
    listings = ["\n".join(map(_one_line, _listing(part, statements, call))) for part in parts]
    return GetMethodIlResult(
        type_name=name_of(methods[0].declaring_type),
        method_name=request.method_name,
        overloads=[short_signature(each) for each in methods[:_MAX_OVERLOADS_LISTED]],
        note=bodies_note(methods) or methods[0].assembly.symbols.problem,
        **text_page(call, "\n\n".join(listings), request.max_lines),
    )


def _listing(method: MethodDef, statements: _Statements, call: Call) -> Iterator[str]:
    call.monitor.check()
    role = describe_part(method)
    yield f".method {method_name(method)} // {role}" if role else f".method {long_signature(method)}"
    try:
        if body := read_body(method.module, method.row):
            yield from Listing(method, body, lambda point: statements.describe(method.assembly, point)).lines()
        else:
            yield "// No IL."
    except MalformedError as error:
        report_unreadable(call, *unreadable_body(method.assembly, method.row, error.problem))
        yield f"// Unreadable: {error.problem}."


def _one_line(text: str) -> str:
    """An obfuscated name may hold a line end, which would pass for another instruction."""
    return text if text.isprintable() else "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in text)
