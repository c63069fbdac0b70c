"""Tells a failure that will happen from a reference that a healthy program leaves unmet."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.binary_breaks.hosting import HostedScope
from clrscope.handlers.analysis.binary_breaks.problems import Problem
from clrscope.handlers.analysis.binary_breaks.reachability import may_be_reached
from clrscope.handlers.analysis.binary_breaks.sweep import Need
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.cross_references import member_references_named
from clrscope.handlers.metadata.typesigs import is_named
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.references import MemberReference
from clrscope.handlers.types.scope import Scope

Certainty = Literal["certain", "possible", "platformSpecific", "optional"]
CERTAINTIES: tuple[Certainty, ...] = ("certain", "possible", "platformSpecific", "optional")

_RESOLVE_EVENTS = {
    "add_AssemblyResolve": "System.AppDomain",
    "add_Resolving": "System.Runtime.Loader.AssemblyLoadContext",
}
_WINDOWS_DESKTOP = ("system.windows.", "presentation", "system.xaml", "uiautomation", "system.drawing.common")
_ABOUT_A_FILE = ("missingAssembly", "versionTooLow")


class Verdict(NamedTuple):
    certainty: Certainty
    why: str


_CERTAIN = Verdict("certain", "It fails when the code that needs it first runs.")


class Judge:
    def __init__(self, scope: Scope, assemblies: Sequence[Assembly]) -> None:
        self._scope = scope
        self._assemblies = assemblies

    def verdict(self, problem: Problem, needs: Sequence[Need]) -> Verdict:
        """The gravest over the assemblies that meet the problem."""
        verdicts = (self._verdict(problem, each) for each in needs)
        return min(verdicts, key=lambda each: CERTAINTIES.index(each.certainty))

    def _verdict(self, problem: Problem, need: Need) -> Verdict:
        scope = self._scope
        doubt = self._hosted(scope, problem, need) if isinstance(scope, HostedScope) else self._unhosted(problem)
        if doubt:
            return doubt
        if not need.uses:
            return Verdict("optional", "No code or declaration was found that uses it.")
        running = [use for use in need.uses if use.usage != "attribute"]
        if not running:
            return Verdict("possible", "Only attributes use it, so it fails only if reflection reads them.")
        if not may_be_reached(running, self._assemblies, self._is_own):
            return Verdict("possible", "It is inside a package, in code that nothing in the program calls directly.")
        return _CERTAIN

    def _is_own(self, assembly: Assembly) -> bool:
        return self._package_of(assembly) is None

    def _package_of(self, assembly: Assembly) -> str | None:
        listed = self._scope.listed.get(assembly.path.stem.lower()) if isinstance(self._scope, HostedScope) else None
        return listed.library.name if listed and listed.library.type == "package" else None

    def _unhosted(self, problem: Problem) -> Verdict | None:
        home = self._scope.find(problem.home)
        if problem.kind in _ABOUT_A_FILE or not home or home.path not in self._scope.paths:
            return Verdict("possible", "With no runtimeconfig.json, what would be loaded for this is not known.")
        return None

    def _hosted(self, scope: HostedScope, problem: Problem, need: Need) -> Verdict | None:
        key = problem.home.lower()
        if key not in scope.listed and not all(each.is_accepted for each in scope.frameworks):
            home = scope.find(problem.home)
            if home is None or home.path not in scope.paths:
                return Verdict("possible", "The shared framework that the program asks for is not installed here.")
        if problem.kind != "missingAssembly" or key in scope.listed:
            return None
        if platforms := scope.other_platforms.get(key):
            return Verdict("platformSpecific", f"deps.json has it only for {', '.join(sorted(set(platforms)))}.")
        if package := self._package_of(need.assembly):
            if key.startswith(_WINDOWS_DESKTOP):
                return Verdict("platformSpecific", "It is for Windows, and the package that names it ships without.")
            return Verdict("optional", f"The package {package} names it, but restore did not bring it.")
        if self._resolver:
            why = f"It is not in deps.json, but {self._resolver} finds assemblies at run time."
            # A file that was put beside the program was meant to be loaded.
            return Verdict("possible" if key in scope.beside else "optional", why)
        return None

    @lazy
    def _resolver(self) -> str | None:
        """An assembly that handles one of the events by which a program supplies what the host cannot."""
        for assembly in self._assemblies:
            for token in member_references_named(assembly.module, _RESOLVE_EVENTS):
                reference = MemberReference(assembly, token)
                if is_named(reference.parent, _RESOLVE_EVENTS[reference.name]):
                    return assembly.name
        return None
