"""The names that compilers give to the types and methods that they make."""

import re
from functools import lru_cache

# In each pattern: Roslyn's and Mono's C#, then Visual Basic, then F#.
_MOVED_METHOD = re.compile(r"<.*>[bgm]__|_Lambda\$__|.+@\d")
_MOVED_TYPE = re.compile(r"<.*>(d(__\d+)?(`\d+)?$|c__(Iterator|async))|VB\$StateMachine_|.+@\d")
_CLOSURE_TYPE = re.compile(r"<>[cOo]|<.*>c__AnonStorey|_Closure\$__")
_STORAGE_FIELD = re.compile(r"<|\$(I|VB\$|STATIC\$)|.+@")
_REMEMBERED_NAMES = 256
"""A search asks about the same type for each of its members."""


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
