"""What the runtime would refuse."""

from typing import Literal, NamedTuple

from clrscope.handlers.types.csharp.declarations import short_signature
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.members import Member

ProblemKind = Literal[
    "missingFramework",
    "missingAssembly",
    "versionTooLow",
    "unreadableAssembly",
    "missingType",
    "missingMethod",
    "missingField",
    "inaccessible",
    "kindChanged",
    "invalidBase",
    "invalidOverride",
    "notImplemented",
    "abstractUse",
    "constraintViolated",
]

FILE_NOT_FOUND = "FileNotFoundException"
TYPE_LOAD = "TypeLoadException"


class Problem(NamedTuple):
    """Equal for every assembly that meets the same trouble."""

    kind: ProblemKind
    exception: str | None
    reference: str
    """The assembly, type or member that is needed."""
    home: str
    """The name of the assembly that should supply it."""
    detail: str


def member_name(member: Member) -> str:
    return f"{full_name(member.declaring_type.signature)}: {short_signature(member)}"
