"""Compares two assemblies, type by type."""

from collections.abc import Iterator

from clrscope.handlers.analysis.api_diff.changes import Change, Comparison, Rule, breaking, compatible
from clrscope.handlers.analysis.api_diff.members import member_changes
from clrscope.handlers.analysis.api_diff.type_rules import type_reasons
from clrscope.handlers.analysis.api_diff.visibility import exported_types
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import missing_assemblies

_MAX_NAMES_IN_WARNING = 10


def compare(left: Assembly, right: Assembly, monitor: Monitor, only: set[TypeName] | None = None) -> Comparison:
    """`left` is the old version. `only` limits the work to some types."""
    result = Comparison(warnings=list(identity_warnings(left, right)))
    old, new = exported_types(left), exported_types(right)
    names = sorted((old.keys() | new.keys()) if only is None else only & old.keys(), key=lambda name: name.full)
    missing: set[str] = set()
    damaged: list[str] = []
    for name in monitor.track(names, lambda name: name.full):
        try:
            if name not in old:
                result.changes.append(Change("added", name, None, new[name], [_TYPE_ADDED]))
            elif name in new:
                result.changes += _kept(name, left, right, old[name], new[name])
                missing.update(_missing_for(name, left, old[name]), _missing_for(name, right, new[name]))
            elif not _is_inside_unknown(name, new):
                result.changes.append(_lost(name, old[name], right))
        except MalformedError as error:
            damaged.append(f"{name.full} ({error.problem})")
    if missing:
        result.warnings.append(
            f"Not found: {_some(sorted(missing))}. Types forwarded there were not compared, and what is inherited "
            "from there may be reported as removed. Pass a handle from open_assembly with additionalAssemblies."
        )
    if damaged:
        result.warnings.append(f"Damaged metadata kept these types from being compared: {_some(damaged)}.")
    return result


_TYPE_ADDED = compatible(Rule.ADDED, "The type was added.")


def identity_warnings(left: Assembly, right: Assembly) -> Iterator[str]:
    old, new = left.module.identity, right.module.identity
    if old.name.lower() != new.name.lower():
        yield f"The assembly's name changed from {old.name} to {new.name}, so callers must be recompiled."
    if new.version < old.version:
        yield (
            f"The assembly version fell from {old.version_text} to {new.version_text}. The runtime refuses a "
            "version lower than callers were built against. Is left the old version and right the new one?"
        )
    if old.public_key_token and old.public_key_token != new.public_key_token:
        yield f"The public key token changed from {old.public_key_token} to {new.public_key_token or 'none'}."


def _some(names: list[str]) -> str:
    more = len(names) - _MAX_NAMES_IN_WARNING
    return ", ".join(names[:_MAX_NAMES_IN_WARNING]) + (f" and {more} more" if more > 0 else "")


def _forwarded_to(assembly: Assembly, name: TypeName) -> str | None:
    forwarder = assembly.module.forwarders.get(TypeName.top_level(name.namespace, name.path[0]).full)
    return forwarder.assembly if forwarder else None


def _missing_for(name: TypeName, assembly: Assembly, definition: TypeDef | None) -> list[str]:
    return list(missing_assemblies(definition)) if definition else [_forwarded_to(assembly, name) or ""]


def _is_inside_unknown(name: TypeName, types: dict[TypeName, TypeDef | None]) -> bool:
    """Nested types move with the outermost one."""
    outermost = TypeName.top_level(name.namespace, name.path[0])
    return outermost in types and types[outermost] is None


def _lost(name: TypeName, definition: TypeDef | None, right: Assembly) -> Change:
    if hidden := right.exported_type(name):
        text = f"The type is now {hidden.effective_access.value}, and other assemblies cannot see it."
        return Change("changed", name, definition, hidden, [breaking(Rule.ACCESS_REDUCED, text)])
    return Change("removed", name, definition, None, [breaking(Rule.REMOVED, "The type was removed.")])


def _kept(name: TypeName, left: Assembly, right: Assembly, old: TypeDef | None, new: TypeDef | None) -> list[Change]:
    reasons = list(type_reasons(old, new)) if old and new else []
    home = _forwarded_to(right, name)
    if home and new is None and old and _is_missing_from(home, right, name):
        reasons.append(breaking(Rule.REMOVED, f"The type is forwarded to {home}, which does not have it."))
    elif home and not _forwarded_to(left, name) and len(name.path) == 1:
        reasons.append(compatible(Rule.FORWARDED, f"Moved to the assembly {home}, behind a type forwarder."))
    own = [Change("changed", name, old, new, reasons)] if reasons else []
    return [*own, *member_changes(old, new)] if old and new else own


def _is_missing_from(home: str, right: Assembly, name: TypeName) -> bool:
    target = right.scope.find(home)
    return target is not None and _forwarded_to(target, name) is None
