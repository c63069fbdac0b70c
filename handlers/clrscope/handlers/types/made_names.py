"""The names that compilers give to the types and methods that they make."""

import re
from functools import lru_cache

# In each pattern: Roslyn's and Mono's C#, then Visual Basic, then F#.
_MOVED_METHOD = re.compile(r"<.*>[bgm]__|_Lambda\$__|.+@\d")
_MOVED_TYPE = re.compile(r"<.*>(d(__\d+)?(`\d+)?$|c__(Iterator|async))|VB\$StateMachine_|.+@\d")
_CLOSURE_TYPE = re.compile(r"<>[cOo]|<.*>c__AnonStorey|_Closure\$__")
_STORAGE_FIELD = re.compile(r"<|\$(I|VB\$|STATIC\$)|.+@")
_FILE_LOCAL = re.compile(r"<[^<>]*>F[0-9A-F]{64}__")
_REMEMBERED_NAMES = 256
"""A search asks about the same type for each of its members."""

# The dotted name of a frame's method.
_ARGUMENTS = r"(?:<[^()]*>)?"
_PARAMETERS = re.compile(r"(?<=\S)(?:\[[\w,]+\])?\([^()]*\)$")
"""Empty, except at an exception that async code left unhandled: those frames are parsed from its stack trace."""
_CLOSURE = re.compile(r"\.<>c(?:__DisplayClass[0-9_]+|__[0-9]+)?(?:<[^()]*?>|`[0-9]+)?(?=\.<)")
_STATE_MACHINE = re.compile(rf"(.*?)\.<(.+)>d(?:__[0-9]+)?{_ARGUMENTS}\.MoveNext")
_LAMBDA = re.compile(rf"(.*?)\.<(.+)>b__[0-9_]+{_ARGUMENTS}")
_LOCAL_FUNCTION = re.compile(rf"(.*?)\.<(.+)>g__(\w+)\|[0-9_]+{_ARGUMENTS}")
_OTHER_STATE_MACHINE = re.compile(
    r"(.*?)\.(?:VB\$StateMachine_[0-9]*_([^.]+?)|([^.]+)@[0-9-]+T?)(?:<[^()]*>)?\.(?:MoveNext|GenerateNext)"
)
_BASIC_CLOSURE = re.compile(rf"\._Closure\$__[R0-9-]*{_ARGUMENTS}(?=\.)")
_BASIC_LAMBDA = re.compile(r"\._Lambda\$__.*")
"""It holds only the number of its method."""
_F_SHARP_LAMBDA = re.compile(rf"(?:\.(?:clo|Pipe #[^.]*)|(\.[^.]+))@[0-9-]+[TD]?{_ARGUMENTS}\.Invoke")
_F_SHARP_FILE = re.compile(r"<StartupCode\$[^>]*>\.\$(.+)\.main@")
_ACCESSOR = re.compile(r"\.(get|set|add|remove)_(\w+)(?=$|[ .])")


def is_moved_name(method_name: str) -> bool:
    """Whether the name is that of a lambda or a local function."""
    return not method_name.isidentifier() and bool(_MOVED_METHOD.match(method_name))


@lru_cache(_REMEMBERED_NAMES)
def is_moved_type(type_name: str) -> bool:
    """A state machine or an F# closure, all of which belongs to one method. Takes the last part of the name."""
    return bool(_MOVED_TYPE.match(type_name))


@lru_cache(_REMEMBERED_NAMES)
def is_scaffolding(type_name: str) -> bool:
    """`is_moved_type`, or a type that holds captured variables or cached delegates, perhaps of several methods."""
    return is_moved_type(type_name) or bool(_CLOSURE_TYPE.match(type_name))


def is_made_field(field_name: str) -> bool:
    """Such as the backing field of a property."""
    return bool(_STORAGE_FIELD.match(field_name))


def is_state_machine_step(compiled: str) -> bool:
    return any(each.fullmatch(compiled.removesuffix("()")) for each in (_STATE_MACHINE, _OTHER_STATE_MACHINE))


def _written_elsewhere(name: str) -> str:
    """For Visual Basic and F#."""
    name = _BASIC_CLOSURE.sub("", name)
    if match := _OTHER_STATE_MACHINE.fullmatch(name):
        name = f"{match[1]}.{match[2] or match[3]}"
    name = _F_SHARP_LAMBDA.sub(r"\1 (lambda)", _BASIC_LAMBDA.sub(" (lambda)", name))
    return _F_SHARP_FILE.sub(r"\1 (top level)", name)


def written_name(compiled: str) -> str:
    """`Ns.Type.Work` for a frame in `Ns.Type.<Work>d__5.MoveNext()`."""
    name = _CLOSURE.sub("", _PARAMETERS.sub("", compiled))
    name = _written_elsewhere(name)
    if match := _STATE_MACHINE.fullmatch(name):
        name = f"{match[1]}.{match[2]}"
    if match := _LAMBDA.fullmatch(name):
        name = f"{match[1]}.{match[2]} (lambda)"
    elif match := _LOCAL_FUNCTION.fullmatch(name):
        name = f"{match[1]}.{match[2]}.{match[3]}"
    return _ACCESSOR.sub(r".\2.\1", re.sub(r"\.<Main>\$?", ".Main", name))


def without_file_prefix(type_name: str) -> str:
    """The compiler puts the file's name and hash before the name of a `file` type."""
    return _FILE_LOCAL.sub("", type_name)


def primary_parameter(field_name: str) -> str | None:
    """The parameter of a primary constructor that is kept in a field of this name."""
    return field_name[1:-2] if field_name.startswith("<") and field_name.endswith(">P") else None
