"""What a call may change, so that a value that is read after the throw is not taken for the one that was used."""

from collections.abc import Sequence

from clrscope.handlers.analysis.il.sites import FIELD_ACCESS, sites_in
from clrscope.handlers.analysis.nulls.expressions import ELEMENTS
from clrscope.handlers.analysis.search.inheritance import implementations_of
from clrscope.handlers.analysis.values.flow import CALLS
from clrscope.handlers.analysis.values.library_calls import parent_name
from clrscope.handlers.analysis.values.tracer import is_framework
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference

_MAX_CALLS = 200
_RUNS_ANYTHING = ("Invoke", "DynamicInvoke", "GetResult", "Wait", "get_Result", "SetValue")
_DELEGATES = ("System.Func`", "System.Action", "System.Predicate`", "System.Comparison`", "System.Converter`")


class Effects:
    def __init__(self, program: Sequence[Assembly]) -> None:
        self._program = program
        self._known: dict[tuple[Assembly, int], set[str] | None] = {}

    def may_change(self, call: MemberReference, storage: str) -> bool:
        key = call.assembly, call.token
        if key not in self._known:
            self._known[key] = self._stores(call)
        stores = self._known[key]
        return stores is None or storage in stores

    def _stores(self, first: MemberReference) -> set[str] | None:
        """None for anything at all."""
        stores: set[str] = set()
        calls, seen = [first], set[MethodDef]()
        for call in calls:  # Grows as it is read.
            target = call.definition
            if not isinstance(target, MethodDef) or len(calls) > _MAX_CALLS or _runs_unseen_code(call):
                return None
            if is_framework(target.assembly) and not _only_reads(call):
                stores |= {ELEMENTS, *(field.name for field in target.declaring_type.fields)}
            for method in self._bodies(target) - seen:
                seen.add(method)
                stores |= {ELEMENTS} if _stores_elements(method) else set()
                for site in sites_in(method, []):
                    if site.opcode.name in CALLS:
                        calls.append(site.member)
                    elif FIELD_ACCESS.get(site.opcode.name, "read") != "read":
                        stores.add(site.member.name)
        return stores

    def _bodies(self, target: MethodDef) -> set[MethodDef]:
        overrides = (each for assembly in self._program for each in implementations_of(assembly, target))
        return {each for each in (target, *overrides) if not is_framework(each.assembly)}


def _runs_unseen_code(call: MemberReference) -> bool:
    """Through a delegate or reflection, or on another thread while this one waits."""
    names = (each.name.full for each in call.signature.parameters if isinstance(each, NamedType))
    return call.name in _RUNS_ANYTHING or any(name.startswith(_DELEGATES) for name in names)


def _only_reads(call: MemberReference) -> bool:
    return call.name.startswith(("get_", "op_", ".ctor")) or parent_name(call) in ("System.String", "System.Object")


def _stores_elements(method: MethodDef) -> bool:
    body = read_body(method.module, method.row)
    return body is not None and any(each.opcode.name.startswith(("stelem", "ldelema")) for each in body.instructions())
