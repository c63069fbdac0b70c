"""Calls into ILSpy. Only the worker imports this, after it has loaded .NET."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

from ICSharpCode.Decompiler import DecompilerSettings
from ICSharpCode.Decompiler.CSharp import AnnotationExtensions, CSharpDecompiler
from ICSharpCode.Decompiler.CSharp.OutputVisitor import CSharpOutputVisitor
from ICSharpCode.Decompiler.CSharp.Syntax import EntityDeclaration, NamespaceDeclaration, TypeDeclaration
from ICSharpCode.Decompiler.DebugInfo import IDebugInfoProvider, PdbExtraTypeInfo, SequencePoint, Variable
from ICSharpCode.Decompiler.Metadata import IAssemblyResolver, MetadataFile, PEFile
from ICSharpCode.Decompiler.TypeSystem import IEntity
from System import Array
from System.Collections.Generic import List
from System.IO import File, MemoryStream, StringWriter
from System.Reflection.Metadata import EntityHandle
from System.Reflection.Metadata.Ecma335 import MetadataTokens
from System.Reflection.PortableExecutable import PEStreamOptions
from System.Threading.Tasks import Task

from clrscope.handlers.base.files import is_file, read_file
from clrscope.handlers.metadata.bundles import bundle_entries, read_entry

_ASSEMBLIES_KEPT = 4


def _open(path: Path, options: Any) -> Any:
    """Prefetching closes the file at once, so that it cannot block the next build."""
    if is_file(path.parent):
        bundle, _ = read_file(path.parent)
        entry = next(each for each in bundle_entries(bundle) if each.name.lower() == path.name.lower())
        return PEFile(str(path), MemoryStream(read_entry(bundle, entry)), options)
    stream = File.OpenRead(str(path))
    try:
        return PEFile(str(path), stream, options)
    finally:
        stream.Dispose()


class _Resolver(IAssemblyResolver):
    """Gives the files that every other tool would use, instead of searching as ILSpy does."""

    __namespace__ = "Clrscope"

    def __init__(self) -> None:
        super().__init__()
        self.paths: dict[str, str] = {}
        self.opened: dict[str, Any] = {}

    def Resolve(self, reference: Any) -> Any:
        path = self.paths.get(reference.Name.lower())
        if path and path not in self.opened:
            try:
                self.opened[path] = _open(Path(path), PEStreamOptions.PrefetchMetadata)
            except Exception:  # An unreadable reference is treated as a missing one.
                self.opened[path] = None
        return self.opened.get(path or "")

    def ResolveAsync(self, reference: Any) -> Any:
        return Task.FromResult[MetadataFile](self.Resolve(reference))

    def ResolveModule(self, _main: Any, _name: str) -> Any:
        return None

    def ResolveModuleAsync(self, _main: Any, _name: str) -> Any:
        return Task.FromResult[MetadataFile](None)


class _LocalNames(IDebugInfoProvider):
    """The names that the PDB has for local variables."""

    __namespace__ = "Clrscope"

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, dict[str, str]] = {}
        """By method row, then by slot."""

    def _of(self, method: Any) -> dict[str, str]:
        return self.names.get(str(method.GetHashCode()), {})  # A method's handle hashes to its row.

    def GetVariables(self, method: Any) -> Any:
        variables = List[Variable]()
        for slot, name in self._of(method).items():
            variables.Add(Variable(int(slot), name))
        return variables

    def TryGetName(self, method: Any, slot: int, _name: Any = None) -> tuple[bool, str | None]:
        name = self._of(method).get(str(slot))
        return name is not None, name

    def TryGetExtraTypeInfo(self, _method: Any, _slot: int, _info: Any = None) -> tuple[bool, Any]:
        return False, PdbExtraTypeInfo()

    def GetSequencePoints(self, _method: Any) -> Any:
        return List[SequencePoint]()


def _drop_extension_stubs(parent: Any) -> None:
    """This ILSpy predates C# 14, and would show each member of an extension block a second time, as `throw null`."""
    for node in list(parent.Members):
        if isinstance(node, TypeDeclaration) and node.Name.startswith("<G>$"):
            node.Remove()
        elif isinstance(node, (TypeDeclaration, NamespaceDeclaration)):
            _drop_extension_stubs(node)


class _Assembly:
    def __init__(self, path: str, references: dict[str, str]) -> None:
        self.file = _open(Path(path), PEStreamOptions.PrefetchEntireImage)
        self.mvid = str(self.file.Metadata.GetGuid(self.file.Metadata.GetModuleDefinition().Mvid))
        self.resolver = _Resolver()
        self.resolver.paths = references
        self.locals = _LocalNames()
        self.settings = DecompilerSettings()
        self.settings.ThrowOnAssemblyResolveErrors = False
        self.settings.ShowXmlDocumentation = False
        self.settings.CSharpFormattingOptions.IndentationString = "    "
        self.decompiler = CSharpDecompiler(self.file, self.resolver, self.settings)
        self.decompiler.DebugInfoProvider = self.locals

    def text(self, tokens: list[int], initialisers: list[int]) -> str:
        """An initial value is code in the constructors, so `initialisers` are decompiled and dropped."""
        handles = [MetadataTokens.EntityHandle(token) for token in (*tokens, *initialisers)]
        tree = self.decompiler.Decompile(Array[EntityHandle](handles))
        for node in list(tree.Children) if initialisers else ():
            symbol = AnnotationExtensions.GetSymbol(node) if isinstance(node, EntityDeclaration) else None
            if symbol and not IEntity(symbol).MetadataToken.Equals(handles[0]):
                node.Remove()
        _drop_extension_stubs(tree)
        writer = StringWriter()
        tree.AcceptVisitor(CSharpOutputVisitor(writer, self.settings.CSharpFormattingOptions))
        return str(writer.ToString())


class Engine:
    def __init__(self) -> None:
        self._assemblies: OrderedDict[tuple[int, str], _Assembly] = OrderedDict()

    def decompile(
        self,
        view: int,
        path: str,
        mvid: str,
        references: dict[str, str],
        tokens: list[int],
        initialisers: list[int],
        local_names: dict[str, dict[str, str]],
    ) -> dict[str, Any]:
        """The server gives a new `view` when any file has changed."""
        assembly = self._assemblies.pop((view, path), None) or _Assembly(path, references)
        if assembly.mvid != mvid:
            return {"changed": True}
        self._assemblies[view, path] = assembly
        while len(self._assemblies) > _ASSEMBLIES_KEPT:
            self._assemblies.popitem(last=False)[1].file.Dispose()
        assembly.locals.names = local_names
        return {"text": assembly.text(tokens, initialisers), "read": list(assembly.resolver.opened)}
