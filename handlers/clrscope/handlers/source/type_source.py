"""A type's original source, and the line at which a type or a member is declared."""

from collections.abc import Iterator
from itertools import islice

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.matching import written_type_name
from clrscope.handlers.source.original import Cut, original_source
from clrscope.handlers.source.outline import Key, outline_of
from clrscope.handlers.source.ownership import documents_of, visible_points
from clrscope.handlers.source.preprocessor import defined_symbols
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member

_MAX_FILES = 200


def type_source(definition: TypeDef, files: SourceFiles) -> Iterator[Cut | NoSourceError]:
    """Each part of it, or why a file that may hold one cannot be had. A Razor file is one part, whole."""
    symbols = definition.assembly.symbols
    if symbols.pdb is None:
        yield NoSourceError(symbols.problem)
        return
    key = Key(written_type_name(definition), "type", "")
    documents = [each for each in dict.fromkeys(documents_of(symbols.pdb, definition)) if each.hash_algorithm]
    templates = [each for each in documents if each.path.endswith((".razor", ".cshtml")) and not definition.enclosing]
    for document in sorted(islice(documents, _MAX_FILES), key=lambda each: ".g." in each.path):
        try:
            if document in templates:
                file = files.get(symbols.pdb, document, definition.assembly.path)
                yield Cut(file, file.text.rstrip(), 1)
            elif document.path.endswith(".cs") and not (templates and document.path.endswith(".g.cs")):
                file = files.get(symbols.pdb, document, definition.assembly.path)
                outline = outline_of(file.text, defined_symbols(symbols.pdb))
                yield from (Cut(file, *outline.cut(each)) for each in outline.named(key))
        except NoSourceError as error:
            yield error


def declaration_place(entity: TypeDef | Member, files: SourceFiles) -> tuple[str, int | None] | None:
    """The file and line. If the file has changed since the build, the line of its first statement then, if any."""
    with falling_back(NoSourceError, ToolError):
        cuts = type_source(entity, files) if isinstance(entity, TypeDef) else [original_source(entity, files)]
        if cut := next((each for each in cuts if isinstance(each, Cut)), None):
            lines = (line.strip() for line in cut.text.split("\n"))
            is_code = (not line.startswith(("//", "/*", "*")) and line[:1] + line[-1:] != "[]" for line in lines)
            return cut.file.path, cut.first_line + next((number for number, found in enumerate(is_code) if found), 0)
    with falling_back(ToolError):
        if pdb := entity.assembly.symbols.pdb:
            if points := [] if isinstance(entity, TypeDef) else visible_points(pdb, entity):
                return points[0].document.path, points[0].line
            document = next(documents_of(pdb, entity if isinstance(entity, TypeDef) else owner_of(entity)), None)
            return (document.path, None) if document else None
    return None
