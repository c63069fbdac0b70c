"""API changes as replies show them."""

from collections.abc import Sequence

from clrscope.generated.models.api_diff import ApiChangeReason, FullApiChange
from clrscope.generated.models.shared import ApiChange
from clrscope.handlers.analysis.api_diff.changes import Change, Reason
from clrscope.handlers.types.csharp.declarations import long_signature, name_of, type_declaration
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member


def declaration_text(entity: TypeDef | Member) -> str:
    return type_declaration(entity) if isinstance(entity, TypeDef) else long_signature(entity)


def change_summary(change: Change, reasons: Sequence[Reason]) -> ApiChange:
    entity = change.entity
    member = entity if isinstance(entity, Member) else None
    owner = entity.declaring_type if isinstance(entity, Member) else entity
    return ApiChange(
        change=change.kind,
        scope="member" if member else "type",
        type=name_of(owner) if owner else change.type_name.full,
        member_kind=member.kind.value if member else None,
        member=member.name if member else None,
        breaking=change.is_breaking,
        signature=declaration_text(entity) if entity else change.type_name.full,
        reason=" ".join(reason.description for reason in reasons),
    )


def full_change(change: Change) -> FullApiChange:
    return FullApiChange(
        **change_summary(change, change.reasons).to_keys(),
        left_signature=declaration_text(change.left) if change.left else None,
        right_signature=declaration_text(change.right) if change.right else None,
        reasons=[
            ApiChangeReason(rule=reason.rule.wire_name, description=reason.description, breaking=reason.is_breaking)
            for reason in change.reasons
        ],
    )
