"""Types and members as the one-line C# of a compact reply."""

from pathlib import Path

from clrscope.handlers.analysis.search.searching import Holder, type_holding
from clrscope.handlers.base.files import is_file
from clrscope.handlers.calls.call import Call
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.present.compact import clipped
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.source.documents import SourceFiles
from clrscope.handlers.source.type_source import declaration_place
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import nesting, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.docs.summaries import one_line_doc
from clrscope.handlers.types.obsolete import obsolete_mark, obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_DOC_CHARS = 130
_MAX_MARK_CHARS = 300


def simple_name(definition: TypeDef) -> str:
    """`Dictionary<TKey, TValue>.Enumerator`, and `String` where C# would write `string`."""
    signature: NamedType = definition.signature
    return ".".join(
        f"{name}<{', '.join(map(type_text, arguments))}>" if arguments else name
        for name, arguments in nesting(signature)
    )


def origin(assembly: Assembly) -> str:
    """A project, `Id@version`, or an assembly with its framework."""
    scope = assembly.scope
    if not isinstance(scope, WorkspaceScope):
        return assembly.name
    is_framework = scope.target and assembly.path.parent in scope.framework.folders
    if is_framework and scope.target:
        is_exact = scope.framework.is_exactly(scope.target)
        return f"{assembly.name} ({scope.target.moniker if is_exact else assembly.path.parent.name})"
    return scope.origin_of(assembly.path)


def searched(scope: Scope) -> str:
    """As part of a sentence."""
    return scope.description if isinstance(scope, WorkspaceScope) else scope.primary.path.name


def using_line(entity: Holder) -> str:
    namespace = type_holding(entity).name.namespace
    return f"{f'using {namespace};' if namespace else 'No namespace'} // {origin(entity.assembly)}"


class SymbolLines:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._digests = call.services.get(Digests)
        self._files = SourceFiles(call.services, call.monitor, may_fetch=False)

    def place(self, entity: Holder) -> str:
        """`src/Order.cs:12` for the user's own code, else nothing."""
        found = declaration_place(entity, self._files) if is_own(entity.assembly) else None
        if found and not isinstance(entity.assembly.scope, WorkspaceScope) and not is_file(Path(found[0])):
            return ""  # A package's PDB names the files of the machine that built it.
        return f"{shown_path(found[0], self._call)}{f':{found[1]}' if found[1] else ''}" if found else ""

    def doc(self, entity: Holder) -> str:
        return clipped(one_line_doc(entity, self._digests), _MAX_DOC_CHARS)

    def line(self, entity: Holder, declaration: str, *remarks: str, with_owners: bool = False) -> str:
        """`with_owners` also marks a member whose type is obsolete."""
        mark = (obsolete_mark_with_owners if with_owners else obsolete_mark)(entity)
        comment = " ".join(filter(None, [mark and clipped(mark, _MAX_MARK_CHARS), *remarks]))
        return f"{'[Obsolete] ' if mark else ''}{clipped(declaration)}{f' // {comment}' if comment else ''}"


def more_overloads(count: int) -> str:
    return f"(+{count} overload{'s' if count > 1 else ''})" if count else ""
