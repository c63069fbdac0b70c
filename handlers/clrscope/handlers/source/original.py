"""A member's original source: which file, and which part of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.metadata.pdb import Document, PortablePdb, SequencePoint
from clrscope.handlers.source.documents import NoSourceError, SourceFile, SourceFiles, file_name
from clrscope.handlers.source.matching import at_points, candidates_for, likeness
from clrscope.handlers.source.outline import Declaration, Outline, outline_of
from clrscope.handlers.source.ownership import documents_of, visible_points
from clrscope.handlers.source.preprocessor import defined_symbols
from clrscope.handlers.source.templates import template_span
from clrscope.handlers.types import known
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member, MemberKind, MethodDef
from clrscope.handlers.types.surface import declared_members

_MAX_FILES_SEARCHED = 200
_MAX_PROBLEMS_TOLD = 2


class Cut(NamedTuple):
    file: SourceFile
    text: str
    first_line: int
    note: str | None = None

    @property
    def last_line(self) -> int:
        return self.first_line + self.text.count("\n")


class _Candidate(NamedTuple):
    file: SourceFile
    outline: Outline
    declaration: Declaration

    def cut(self) -> Cut:
        if not self.declaration.is_whole:
            raise NoSourceError(f"The declaration in {file_name(self.file.document.path)} could not be parsed.")
        return Cut(self.file, *self.outline.cut(self.declaration))


def original_source(member: Member, files: SourceFiles) -> Cut:
    """Raises NoSourceError. An accessor gives its whole property or event."""
    symbols = member.assembly.symbols
    if symbols.pdb is None:
        raise NoSourceError(symbols.problem)
    try:
        return _Search((isinstance(member, MethodDef) and member.accessor_of) or member, symbols.pdb, files).run()
    except ToolError as error:
        raise NoSourceError(f"The PDB of {member.assembly.path.name} cannot be read. {error.message}") from None


def _is_c_sharp(document: Document) -> bool:
    """Razor and other templates are recorded as C#, by #line."""
    return document.language in ("C#", None) and document.path.lower().endswith((".cs", ".csx"))


class _Search:
    def __init__(self, member: Member, pdb: PortablePdb, files: SourceFiles) -> None:
        self._member = member
        self._pdb = pdb
        self._files = files
        self._problems: dict[str, None] = {}
        self._points = visible_points(pdb, member)

    def run(self) -> Cut:
        cut = self._by_points()
        # A file that holds the member's code and cannot be had leaves only look-alikes in the other files.
        if cut is None and not self._problems:
            cut = self._by_signature() or self._by_lines()
        if cut:
            return self._in_template(cut) or cut
        if self._problems:
            raise NoSourceError(" ".join(list(self._problems)[:_MAX_PROBLEMS_TOLD]))
        raise NoSourceError(f"The files that the PDB names have no declaration of {self._member.name}; {self._why()}.")

    def _in_template(self, cut: Cut) -> Cut | None:
        """A member of a Razor file's @code block is found in the generated C#, and belongs to the Razor file."""
        if not _is_c_sharp(cut.file.document) or "#line" not in cut.file.text:
            return None
        span = template_span(cut.file.text, cut.first_line, cut.last_line, self._pdb.documents)
        if span is None or _is_c_sharp(span[0]) or not span[0].hash_algorithm:
            return None
        document, first, last = span
        if file := self._file(document):
            text = "\n".join(file.text.split("\n")[first - 1 : last])
            return Cut(file, text, first) if text.strip() else None
        where = f"lines {first} to {last} of {file_name(document.path)}"
        return cut._replace(note=f"This is the generated copy of {where}. {next(reversed(self._problems))}")

    def _why(self) -> str:
        member = self._member
        if member.kind is MemberKind.CONSTRUCTOR or member.has_attribute(known.COMPILER_GENERATED):
            return "the compiler wrote it"
        return "it may be generated, or not be C#"

    def _file(self, document: Document) -> SourceFile | None:
        try:
            return self._files.get(self._pdb, document, self._member.assembly.path)
        except NoSourceError as error:
            self._problems[str(error)] = None
            return None

    def _parsed(self, document: Document) -> tuple[SourceFile, Outline] | None:
        file = self._file(document) if _is_c_sharp(document) else None
        return (file, outline_of(file.text, defined_symbols(self._pdb))) if file else None

    def _points_by_document(self) -> dict[Document, list[SequencePoint]]:
        grouped: dict[Document, list[SequencePoint]] = {}
        for point in self._points:
            grouped.setdefault(point.document, []).append(point)
        return grouped

    def _by_points(self) -> Cut | None:
        # A constructor's first points are its type's field initialisers, which may be in other files.
        for document, points in reversed(self._points_by_document().items()):
            if document.hash_algorithm and (parsed := self._parsed(document)):
                file, outline = parsed
                found = at_points(candidates_for(self._member, outline), outline, points)
                if cut := self._best([_Candidate(file, outline, each) for each in found]):
                    return cut
        return None

    def _type_documents(self) -> Iterator[Document]:
        seen: set[Document] = set()
        for document in documents_of(self._pdb, owner_of(self._member)):
            if document not in seen and document.hash_algorithm and len(seen) < _MAX_FILES_SEARCHED:
                seen.add(document)
                yield document

    def _by_signature(self) -> Cut | None:
        """For a member with no code, or with code that #line puts elsewhere."""
        rivals = [each for each in declared_members(owner_of(self._member)) if each != self._member]
        rivals = [each for each in rivals if each.name.rpartition(".")[2] == self._member.name.rpartition(".")[2]]
        found: list[_Candidate] = []
        for document in self._type_documents():
            if parsed := self._parsed(document):
                file, outline = parsed
                for each in candidates_for(self._member, outline):
                    if not any(self._is_rivals(each, outline, rival) for rival in rivals):
                        found.append(_Candidate(file, outline, each))
            if not rivals and any(not each.declaration.is_partial_stub for each in found):
                break
        return self._best(found)

    def _is_rivals(self, declaration: Declaration, outline: Outline, rival: Member) -> bool:
        """Whether it is more likely another overload's. The member's own may be generated, or in a missing file."""
        fits = declaration in candidates_for(rival, outline)
        return fits and likeness(rival, declaration) > likeness(self._member, declaration)

    def _best(self, found: Sequence[_Candidate]) -> Cut | None:
        if not found:
            return None
        scores = [likeness(self._member, each.declaration) for each in found]
        best = [each for each, score in zip(found, scores, strict=True) if score == max(scores)]
        if len(best) > 1:
            raise NoSourceError(f"{len(best)} declarations in the source could be this {self._member.name}.")
        return best[0].cut()

    def _by_lines(self) -> Cut | None:
        """For other languages and for templates, which have no parser here."""
        for document, points in self._points_by_document().items():
            is_parsed = _is_c_sharp(document) and not self._member.name.startswith("<")
            if not is_parsed and (file := self._file(document)):
                first, last = max(min(each.line for each in points), 1), max(each.end_line for each in points)
                if lines := file.text.split("\n")[first - 1 : last]:
                    name = file_name(document.path)
                    note = f"These are the lines of {name} that hold its code, so the signature may be cut off."
                    return Cut(file, "\n".join(lines), first, note)
        return None
