"""The reply of invoke."""

from collections.abc import Mapping
from typing import Any, TypeVar

from clrscope.generated.contract import Model
from clrscope.generated.models.invoke import InvokeFailure, InvokeLog, InvokeOutcome, InvokeOverload, InvokeThrow
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.debug.invoke.plan import CannotCallError, Plan, Wanted
from clrscope.handlers.debug.invoke.running import Run
from clrscope.handlers.present.stop_reports import fitting
from clrscope.handlers.types.csharp.clauses import parameter_text
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import MethodDef

M = TypeVar("M", bound=Model)

# In characters of JSON. With the host's own bound on the value, these keep a reply under the limit.
_MAX_ARGS = 2_000
_MAX_REASON = _MAX_STDERR = 4_000
_MAX_STDOUT = _MAX_LOGS = _MAX_OVERLOADS = 8_000


def refused(definition: TypeDef, wanted: Wanted, error: CannotCallError) -> InvokeOutcome:
    outcome = _failed(definition, wanted.method, wanted)
    methods = _leading([_overload(each) for each in error.methods], _MAX_OVERLOADS)
    constructors = _leading([_overload(each) for each in error.constructors], _MAX_OVERLOADS)
    outcome.error = error.heading
    outcome.error_details = InvokeFailure(
        type=name_of(definition),
        reason=_both_ends(error.reason, _MAX_REASON),
        methods=methods or None,
        constructors=constructors or None,
    )
    if len(methods) < len(error.methods) or len(constructors) < len(error.constructors):
        outcome.truncated = ["errorDetails"]
    return outcome


def still_building(wanted: Wanted) -> InvokeOutcome:
    failure = InvokeFailure(type=wanted.type, reason="The project's build goes on. Call invoke again to wait for it.")
    return InvokeOutcome(
        success=False,
        method=wanted.method,
        return_value=None,
        logs=[],
        stdout="",
        error="Still building",
        error_details=failure,
    )


def ran(plan: Plan, wanted: Wanted, run: Run, timeout_ms: int) -> InvokeOutcome:
    reported = run.outcome or {}
    if "reason" in reported:
        advice = " Choose one with parameterTypes." if reported["error"] == "Ambiguous call" and not run.method else ""
        error = CannotCallError(reported["error"], reported["reason"] + advice, plan.methods, plan.constructors)
        return refused(plan.type, wanted, error)
    outcome = _failed(plan.type, (run.method or plan.methods[0]).name, wanted)
    if run.method:
        outcome.signature, outcome.return_type = short_signature(run.method), type_text(run.method.result.type)
    outcome.duration_ms = reported.get("durationMs")
    if run.outcome is None:
        outcome.error, outcome.error_details = _unfinished(plan, run, timeout_ms)
    elif "exceptions" in reported:
        thrown, *inner = map(_throw, reported["exceptions"])
        outcome.error = reported["error"]
        outcome.error_details = InvokeFailure(
            type=name_of(plan.type),
            reason=f"{thrown.type}: {thrown.message}",
            exception=thrown,
            inner_exceptions=_leading(inner, _MAX_LOGS) or None,
        )
    else:
        outcome.success, outcome.return_value, outcome.out_args = True, reported["returnValue"], reported.get("outArgs")
    _add_output(outcome, run, ["returnValue"] if reported.get("truncated") else [])
    return outcome


def _failed(definition: TypeDef, method: str, wanted: Wanted) -> InvokeOutcome:
    args = list(wanted.args) if len(to_json(wanted.args)) <= _MAX_ARGS else None
    name = f"{name_of(definition)}.{method[:200]}"
    return InvokeOutcome(success=False, method=name, args=args, return_value=None, logs=[], stdout="")


def _unfinished(plan: Plan, run: Run, timeout_ms: int) -> tuple[str, InvokeFailure]:
    name, code = name_of(plan.type), run.finished.exit_code
    if code is None:
        reason = f"It had not returned after {timeout_ms} ms, and was ended. Raise timeoutMs, or use debug and pause."
        return "Timed out", InvokeFailure(type=name, reason=reason)
    reason = f"The process ended with code {code} before the method {'returned' if run.method else 'was called'}."
    advice = " See stderr." if run.finished.stderr else ""
    return "Process exited", InvokeFailure(type=name, reason=reason + advice, exit_code=code)


def _add_output(outcome: InvokeOutcome, run: Run, truncated: list[str]) -> None:
    outcome.logs = _leading([_log(each) for each in run.logs], _MAX_LOGS)
    outcome.stdout = _both_ends(run.finished.stdout, _MAX_STDOUT)
    outcome.stderr = _both_ends(run.finished.stderr, _MAX_STDERR) or None
    is_cut = {
        "logs": len(outcome.logs) < run.log_count,
        "stdout": outcome.stdout != run.finished.stdout,
        "stderr": (outcome.stderr or "") != run.finished.stderr,
    }
    outcome.truncated = [*truncated, *(key for key, cut in is_cut.items() if cut)] or None


def _overload(method: MethodDef) -> InvokeOverload:
    names = ", ".join(each.signature.name for each in method.type_parameters)
    return InvokeOverload(
        name=f"{method.name}<{names}>" if names else method.name,
        params=[parameter_text(each) for each in method.parameters],
        return_type=None if method.name == ".ctor" else type_text(method.result.type),
        is_static=method.is_static,
    )


def _leading(items: list[M], budget: int) -> list[M]:
    return items[: fitting(items, budget)]


def _both_ends(text: str, budget: int) -> str:
    if len(text) <= budget and len(to_json(text)) <= budget:
        return text
    half = min(budget, len(text)) // 2
    while len(to_json(text[:half] + text[-half:])) > budget:
        half = half * 3 // 4
    return f"{text[:half]}\n[{len(text) - 2 * half} characters left out]\n{text[-half:]}"


def _throw(reported: Mapping[str, Any]) -> InvokeThrow:
    return InvokeThrow(type=reported["type"], message=reported["message"], stack_trace=reported["stackTrace"])


def _log(entry: Mapping[str, Any]) -> InvokeLog:
    return InvokeLog(
        level=entry["level"], category=entry["category"], message=entry["message"], exception=entry.get("exception")
    )
