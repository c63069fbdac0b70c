"""Whether a use that a change breaks in compiled code would compile again as it is written."""

from clrscope.handlers.analysis.api_diff.changes import Change, Rule
from clrscope.handlers.analysis.api_diff.matching import members_above, value_type
from clrscope.handlers.analysis.api_diff.visibility import api_members
from clrscope.handlers.analysis.binary_breaks.uses import Use
from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.metadata.bodies import Instruction, read_body
from clrscope.handlers.metadata.schema import row_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import FieldDef, Member, MethodDef, PropertyDef, parameters_of
from clrscope.handlers.types.obsolete import obsolete_notice
from clrscope.handlers.types.parameters import Parameter

_ONLY_BINARY = (Rule.MOVED_TO_BASE, Rule.SIGNATURE_MODIFIER_CHANGED)


def recompiles(change: Change, use: Use, owner: TypeDef | None) -> bool:
    """False also where IL cannot tell. `owner` is the new version of the changed type."""
    old, site = change.left, use.site
    if not (isinstance(old, Member) and site and owner):
        return False
    rules = {each.rule for each in change.reasons if each.is_breaking}
    if rules != {Rule.REMOVED}:
        is_opened = isinstance(change.right, PropertyDef) and not _is_init_only(change.right)
        allowed = {*_ONLY_BINARY, *[Rule.MADE_CONSTANT] * (use.usage == "read"), *[Rule.INIT_CHANGED] * is_opened}
        return bool(rules) and rules <= allowed
    namesakes = (each for each in (*api_members(owner), *members_above(owner)) if each.name == old.name)
    return any(_takes_over(old, each, use, site) for each in namesakes)


def _is_init_only(member: PropertyDef) -> bool:
    return member.setter is None or bool(member.setter.raw_signature.return_type.traits.modifiers)


def _takes_over(old: Member, new: Member, use: Use, site: Site) -> bool:
    notice = obsolete_notice(new)
    is_alike = (new.access, new.is_static, value_type(new)) == (old.access, old.is_static, value_type(old))
    if not is_alike or (notice and notice.is_error):
        return False
    if isinstance(old, FieldDef) and isinstance(new, PropertyDef):
        accessor = {"read": new.getter, "write": new.setter}.get(use.usage)
        return accessor is not None and accessor.access is old.access
    if not (isinstance(old, MethodDef) and isinstance(new, MethodDef)) or use.usage == "delegate":
        return False
    was, now = parameters_of(old), parameters_of(new)
    shared = min(len(was), len(now))
    if [(each.raw_type, each.ref_kind) for each in was[:shared]] != [
        (each.raw_type, each.ref_kind) for each in now[:shared]
    ]:
        return False
    return all(each.is_optional or each.is_params for each in now[shared:]) and _omits(site, list(was[shared:]))


def _omits(site: Site, dropped: list[Parameter]) -> bool:
    """Whether the call's last arguments are those parameters' defaults, as the compiler fills them in."""
    body = read_body(site.assembly.module, site.method_row)
    earlier = [each for each in body.instructions() if each.offset < site.offset] if body else []
    if len(earlier) < len(dropped):
        return False
    return all(_loads_default(site, *pair) for pair in zip(reversed(earlier), reversed(dropped), strict=False))


def _loads_default(site: Site, instruction: Instruction, parameter: Parameter) -> bool:
    if parameter.default is None:
        return False
    value = parameter.default.value
    match instruction.opcode.family:
        case "ldnull":
            return value is None
        case "ldstr":
            return value == site.assembly.module.heaps.user_string(row_of(instruction.operand))
        case "ldc.i4" | "ldc.i8":
            return value == instruction.operand
        case "ldc.r4" | "ldc.r8":
            return value == instruction.real
    return False
