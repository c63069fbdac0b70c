"""What IL and the PDB say about an async method's state machine. Everything here blocks."""

import re
import struct
from uuid import UUID

from clrscope.handlers.analysis.il.awaits import await_offset as await_offset
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference, methods_named

_HOISTED_SCOPES = UUID("6da9a61e-f8c7-4874-be62-68bc5630df71")
_THIS_FIELDS = ("<>4__this", "$VB$Me")
_HOISTED = re.compile(r"<(?P<name>\w+)>5__(?P<slot>[0-9]+)|<>8__(?P<closure>[0-9]+)")
_BASIC_LOCAL = re.compile(r"\$VB\$(?:Resumable)?Local_(\w+)(?:\$[0-9]+)?")
_MAIN = ("Main", "<Main>$")
_MAIN_STUB = "<Main>"
"""The entry point that the compiler writes for an async Main."""


def async_method(move_next: MethodDef) -> MethodDef | None:
    """The method that the user wrote, if this is the body of an async one."""
    pdb = move_next.assembly.symbols.pdb
    row = pdb.kickoff_methods.get(move_next.row) if pdb else None
    written = move_next.assembly.method_at(row) if row else None
    return written if written and written.is_async else None


def ends_program(written: MethodDef) -> bool:
    """Whether an exception that leaves this async method is unhandled: it is Main, or has no task to hold it."""
    is_main = written.name in _MAIN and bool(methods_named(written.declaring_type, _MAIN_STUB))
    body = read_body(written.module, written.row)
    calls = [each for each in body.instructions() if each.opcode.name == "call"] if body else []
    returns_task = any(MemberReference(written.assembly, each.operand).name == "get_Task" for each in calls)
    return is_main or (bool(calls) and not returns_task)


def has_async_code(code: ProgramCode) -> bool:
    return code.mentions("AsyncStateMachineAttribute")


def can_crash_in_async_code(code: ProgramCode) -> bool:
    return code.mentions(_MAIN_STUB) or code.mentions("AsyncVoidMethodBuilder")


def variable_names(fields: list[str], move_next: MethodDef | None, offset: int | None) -> list[str | None]:
    """What the user calls each field, given by its path through closures. None if it is no variable in scope."""
    pdb = move_next.assembly.symbols.pdb if move_next else None
    blob = next(pdb.custom_information(move_next.token, _HOISTED_SCOPES), b"") if pdb and move_next else b""
    scopes = [range(start, start + length) for start, length in struct.iter_unpack("<II", blob)]

    def written(path: str) -> str | None:
        first, last = path.partition("/")[0], path.rpartition("/")[2]
        hoisted = _HOISTED.fullmatch(first)
        slot = int(hoisted["slot"] or hoisted["closure"]) if hoisted else 0
        if offset is not None and 0 < slot <= len(scopes) and offset not in scopes[slot - 1]:
            return None
        if last in _THIS_FIELDS:
            return "this"
        match = _HOISTED.fullmatch(last) or _BASIC_LOCAL.fullmatch(last)
        return match[1] if match else last if last.isidentifier() else None

    return list(map(written, fields))
