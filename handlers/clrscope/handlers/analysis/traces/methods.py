"""Finds the method that a frame names, and the member that the user wrote it as."""

from collections.abc import Callable, Iterator, Sequence

from clrscope.handlers.analysis.il.sites import sites_in
from clrscope.handlers.analysis.il.user_code import describe_part, parts_of, state_machine_of, user_method
from clrscope.handlers.analysis.traces.frames import Frame
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.schema import table_of
from clrscope.handlers.metadata.typesigs import ArrayType, ByRefType, NamedType, PointerType, TypeSig
from clrscope.handlers.source.documents import file_name
from clrscope.handlers.source.matching import key_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import full_name, split_arity
from clrscope.handlers.types.extension_blocks import block_members, implementation_of, owner_of
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.references import MEMBER_TABLES, methods_named
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS


def methods_for(frame: Frame, assemblies: Sequence[Assembly]) -> list[MethodDef]:
    """Those of that name in these assemblies, whatever their parameters."""
    found: list[MethodDef] = []
    # An explicit implementation has dots in its own name, so any dot may be the one after the type.
    dots = [position for position, character in enumerate(frame.name) if character == "."][-MAX_NESTING:]
    ending = frame.name.rpartition(".")[2].encode("utf-8", "replace") + b"\0"
    for assembly in assemblies:
        if ending not in assembly.module.heaps.strings:
            continue
        with falling_back(MalformedError):
            rows = assembly.module.type_rows_by_dotted_name
            for dot in dots:
                if row := rows.get(frame.name[:dot]):
                    found += methods_named(assembly.type_at(row), frame.name[dot + 1 :])
            if frame.part and (row := rows.get(frame.name)):  # Demystifier writes `void Ns.Type()+() => { }`.
                found += methods_named(assembly.type_at(row), ".ctor")
    return found


def matching_overloads(frame: Frame, methods: Sequence[MethodDef]) -> list[MethodDef]:
    """Several if nothing in the frame tells them apart, as with `List<int>` and `List<string>` and no line."""
    found = [method for method in methods if _has_parameters_of(frame, method)]
    listed = frame.parameters or ()
    tests: tuple[Callable[[MethodDef], bool], ...] = (
        lambda method: bool(method.raw_signature.generic_count) == frame.is_generic,
        lambda method: [each.name for each in method.parameters] == [each.name for each in listed],
        lambda method: [_type_name(each.type) for each in method.parameters] == [each.type for each in listed],
        lambda method: point_of(frame, _part_of(frame, method)) is not None,
    )
    for test in tests if frame.parameters is not None else tests[-1:]:
        found = (len(found) > 1 and list(filter(test, found))) or found
    return [_part_of(frame, method) for method in found]


def _part_of(frame: Frame, method: MethodDef) -> MethodDef:
    """The lambda or local function that ran, where the frame names only the method around it."""
    with falling_back(MalformedError):
        parts = [each for each in parts_of(method) if describe_part(each) == frame.part] if frame.part else []
        return next((each for each in parts if point_of(frame, each)), parts[0] if parts else method)
    return method


def _has_parameters_of(frame: Frame, method: MethodDef) -> bool:
    if frame.parameters is None:
        return True
    types = method.raw_signature.parameters
    return len(types) == len(frame.parameters) and all(
        (_type_name(declared) or printed.type).lower() == printed.type.lower()
        for declared, printed in zip(types, frame.parameters, strict=True)
    )


def _type_name(signature: TypeSig) -> str | None:
    """As `Type.Name` has it. None for a type parameter, which a frame may show as its argument."""
    if isinstance(signature, NamedType):
        return signature.name.path[-1]
    if not isinstance(signature, ArrayType | ByRefType | PointerType):
        return getattr(signature, "name", None) or None
    element = _type_name(signature.element)
    if isinstance(signature, ArrayType):
        return element and f"{element}[{',' * (signature.rank - 1)}]"
    return element and element + ("&" if isinstance(signature, ByRefType) else "*")


def _running_method(method: MethodDef) -> MethodDef:
    """The runtime prints an async method's or an iterator's name for the MoveNext that really ran."""
    is_split = any(each.type.name.full.endswith("StateMachineAttribute") for each in method.attributes)
    return (is_split and state_machine_of(method)) or method


def point_of(frame: Frame, method: MethodDef) -> SequencePoint | None:
    """The statement at the frame's line or IL offset, if the method has one there."""
    pdb = method.assembly.symbols.pdb
    with falling_back(MalformedError):
        row = _running_method(method).row
        if pdb and frame.line:
            name = file_name(frame.file or "").lower()
            at_line = (point for point in pdb.sequence_points(row) if point.line == frame.line)
            return next((point for point in at_line if name in ("", file_name(point.document.path).lower())), None)
        if pdb and frame.il_offset is not None:
            return pdb.point_at(row, frame.il_offset)
    return None


def calls_to(callee: Frame, method: MethodDef) -> list[SequencePoint]:
    """The statements of the method that call one of the callee's name: where a frame with no line may have been."""
    running = _running_method(method)
    points: dict[int, SequencePoint] = {}
    with falling_back(MalformedError):
        for site in sites_in(running, []):
            if site.method_row != running.row or table_of(site.token) not in MEMBER_TABLES:
                continue
            if site.opcode.name in ("call", "callvirt", "newobj") and (point := site.point):
                member = site.member
                parent = member.parent
                # A virtual call names the interface or the base class, not the type in the frame.
                is_exact = site.opcode.name != "callvirt"
                owner = parent.name.full.replace("+", ".") if is_exact and isinstance(parent, NamedType) else ""
                if callee.name.endswith(f"{owner}.{member.name}"):
                    points.setdefault(point.line, point)
    return [points[line] for line in sorted(points)]


def written_member(method: MethodDef) -> tuple[Member, str | None]:
    """The member that holds the method's code, and which part of it that is."""
    author = user_method(method)
    declared = next(_block_declarations(author), author)
    owner = declared.accessor_of
    part = describe_part(method)
    if part == "state machine" and author != method:
        part = None
    if owner and not part:
        part = f"{declared.name.rpartition('.')[2].partition('_')[0]} accessor"
    return owner or declared, part


def _block_declarations(implementation: MethodDef) -> Iterator[MethodDef]:
    for member in block_members(implementation.declaring_type):
        if isinstance(member, MethodDef) and implementation_of(member) == implementation:
            yield member


def written_name(member: Member) -> str:
    """`Ns.Box<T>.Lid.operator +`."""
    owner = owner_of(member)
    simple = split_arity(owner.name.path[-1])[0]
    special = {".ctor": simple, ".cctor": simple, "this": "this[]", TOP_LEVEL_STATEMENTS: "<top-level statements>"}
    name = f"~{simple}" if isinstance(member, MethodDef) and member.is_finalizer else key_of(member).name
    return f"{full_name(owner.signature).replace('+', '.')}.{special.get(name, name)}"
