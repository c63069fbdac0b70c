"""What the searches of a scope share: which members they show, and what they had to leave out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import block_members, implementation_of, owner_of
from clrscope.handlers.types.made_names import is_scaffolding
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.scope import Unreadable

Holder = TypeDef | Member
"""What a hit is reported under."""

_GLOBAL_TYPE_ROW = 1


@dataclass
class Search:
    monitor: Monitor
    non_public: bool
    has_hidden: bool = False
    """Whether a hit was left out for not being public."""
    unreadable: list[Unreadable] = field(default_factory=list)
    _declarations: dict[TypeDef, dict[MethodDef, MethodDef]] = field(default_factory=dict)

    @contextmanager
    def surviving(self, assembly: Assembly) -> Iterator[None]:
        """Notes damage instead of raising it."""
        try:
            yield
        except MalformedError as error:
            self.note_damage(assembly, error)

    def note_damage(self, assembly: Assembly, error: MalformedError, token: int | None = None) -> None:
        place = f" Token {token:#010x} was skipped." if token else ""
        self.unreadable.append(Unreadable(assembly.path, error.message + place))

    def is_shown(self, holder: Holder) -> bool:
        if self.non_public:
            return True
        if isinstance(holder, TypeDef):
            return holder.is_public
        return holder.access is Access.PUBLIC and holder.declaring_type.is_public

    def can_skip(self, holder: Holder) -> bool:
        """Whether it could make no difference that `holder` is a hit."""
        return self.has_hidden and not self.is_shown(holder)

    def admit(self, holder: Holder) -> bool:
        """Call this for a hit. It says whether to keep it."""
        is_shown = self.is_shown(holder)
        self.has_hidden |= not is_shown
        return is_shown

    def as_declared(self, method: MethodDef) -> Member:
        """The property or event for an accessor, and the declaration for the body of an extension block's member."""
        owner = method.declaring_type
        if owner.is_static:
            if owner not in self._declarations:
                declared = (each for each in block_members(owner) if isinstance(each, MethodDef))
                self._declarations[owner] = {implementation_of(each): each for each in declared}
            method = self._declarations[owner].get(method, method)
        member = method.accessor_of
        if member and method.declaring_type.is_extension_block:
            return member.with_type_arguments(method.type_arguments)
        return member or method


def type_holding(holder: Holder) -> TypeDef:
    return holder if isinstance(holder, TypeDef) else owner_of(holder)


def is_user_type(definition: TypeDef) -> bool:
    """C++/CLI keeps its global functions in `<Module>`."""
    is_made = definition.is_compiler_made or is_scaffolding(definition.name.path[-1])
    return not is_made or definition.row == _GLOBAL_TYPE_ROW


def holder_order(holder: Holder) -> tuple[str, str, int]:
    """By type, then the type itself before its members, then by name."""
    return type_holding(holder).name.full, "" if isinstance(holder, TypeDef) else holder.name, holder.token
