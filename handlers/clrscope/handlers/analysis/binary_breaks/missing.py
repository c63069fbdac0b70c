"""Checks a whole program against what would load."""

from typing import NamedTuple

from clrscope.handlers.analysis.binary_breaks.certainty import CERTAINTIES, Judge, Verdict
from clrscope.handlers.analysis.binary_breaks.hosting import HostedScope
from clrscope.handlers.analysis.binary_breaks.problems import Problem
from clrscope.handlers.analysis.binary_breaks.sweep import Need, sweep
from clrscope.handlers.analysis.binary_breaks.type_loading import TypeLoader
from clrscope.handlers.analysis.il.sites import unreadable_bodies
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.types.scope import Scope


class Failure(NamedTuple):
    problem: Problem
    verdict: Verdict
    needs: list[Need]


class ProgramCheck(NamedTuple):
    failures: list[Failure]
    """The most certain first."""
    assembly_count: int


def check_program(scope: Scope, search: Search) -> ProgramCheck:
    needs: dict[Problem, list[Need]] = {}
    assemblies, loader = [], TypeLoader()
    for assembly in scope.scan(search.monitor, search.unreadable):
        assemblies.append(assembly)
        with search.surviving(assembly):
            for problem, need in sweep(assembly, search, loader).items():
                needs.setdefault(problem, []).append(need)
            search.unreadable += unreadable_bodies(assembly)
    judge = Judge(scope, assemblies)
    failures = [
        Failure(_explained(problem, scope), judge.verdict(problem, each), each) for problem, each in needs.items()
    ]
    failures.sort(
        key=lambda each: (CERTAINTIES.index(each.verdict.certainty), each.problem.home, each.problem.reference)
    )
    return ProgramCheck([*_missing_frameworks(scope), *failures], len(assemblies))


def _explained(problem: Problem, scope: Scope) -> Problem:
    if problem.kind != "missingAssembly" or not isinstance(scope, HostedScope):
        return problem
    key = problem.home.lower()
    if listed := scope.listed.get(key):
        return problem._replace(detail=f"deps.json lists it, but there is no file at {listed.path}.")
    if beside := scope.beside.get(key):
        return problem._replace(detail=f"{beside.name} is in the folder, but the host loads only what deps.json lists.")
    return problem._replace(detail="Neither the program nor its shared frameworks have it.")


def _missing_frameworks(scope: Scope) -> list[Failure]:
    refused = [each for each in scope.frameworks if not each.is_accepted] if isinstance(scope, HostedScope) else []
    verdict = Verdict("certain", "The host refuses to start the program on this machine.")
    failures = []
    for wanted, folder, _ in refused:
        instead = f" References were checked against {folder.name}." if folder else ""
        text = f"No installed version suits it under the program's roll-forward policy.{instead}"
        problem = Problem("missingFramework", None, f"{wanted.name} {wanted.version}", wanted.name, text)
        failures.append(Failure(problem, verdict, []))
    return failures
