"""The columns of every metadata table (ECMA-335 II.22) and portable PDB table."""

from enum import IntEnum
from typing import Literal, NamedTuple


class TableId(IntEnum):
    """A token is `table << 24 | row`. Names are those of the standard."""

    Module = 0x00
    TypeRef = 0x01
    TypeDef = 0x02
    FieldPtr = 0x03
    Field = 0x04
    MethodPtr = 0x05
    MethodDef = 0x06
    ParamPtr = 0x07
    Param = 0x08
    InterfaceImpl = 0x09
    MemberRef = 0x0A
    Constant = 0x0B
    CustomAttribute = 0x0C
    FieldMarshal = 0x0D
    DeclSecurity = 0x0E
    ClassLayout = 0x0F
    FieldLayout = 0x10
    StandAloneSig = 0x11
    EventMap = 0x12
    EventPtr = 0x13
    Event = 0x14
    PropertyMap = 0x15
    PropertyPtr = 0x16
    Property = 0x17
    MethodSemantics = 0x18
    MethodImpl = 0x19
    ModuleRef = 0x1A
    TypeSpec = 0x1B
    ImplMap = 0x1C
    FieldRva = 0x1D
    EncLog = 0x1E
    EncMap = 0x1F
    Assembly = 0x20
    AssemblyProcessor = 0x21
    AssemblyOS = 0x22
    AssemblyRef = 0x23
    AssemblyRefProcessor = 0x24
    AssemblyRefOS = 0x25
    File = 0x26
    ExportedType = 0x27
    ManifestResource = 0x28
    NestedClass = 0x29
    GenericParam = 0x2A
    MethodSpec = 0x2B
    GenericParamConstraint = 0x2C
    Document = 0x30
    MethodDebugInformation = 0x31
    LocalScope = 0x32
    LocalVariable = 0x33
    LocalConstant = 0x34
    ImportScope = 0x35
    StateMachineMethod = 0x36
    CustomDebugInformation = 0x37


def token_of(table: TableId, row: int) -> int:
    return table << 24 | row


def row_of(token: int) -> int:
    return token & 0xFFFFFF


def table_of(token: int) -> int:
    return token >> 24


class Coded(NamedTuple):
    """A row of one of several tables, with the table in the low bits."""

    tables: tuple[TableId | None, ...]

    @property
    def bits(self) -> int:
        return (len(self.tables) - 1).bit_length()


class Run(NamedTuple):
    """The first of a run of rows, which ends where the next owner's begins."""

    table: TableId
    pointers: TableId | None = None
    """Unoptimised metadata reaches the rows through this table."""


Column = Literal[1, 2, 4, "string", "guid", "blob"] | TableId | Coded | Run

_T = TableId


def _coded(names: str) -> Coded:
    return Coded(tuple(None if name == "-" else TableId[name] for name in names.split()))


_ATTRIBUTE_OWNERS = (
    "MethodDef Field TypeRef TypeDef Param InterfaceImpl MemberRef Module DeclSecurity Property Event "
    "StandAloneSig ModuleRef TypeSpec Assembly AssemblyRef File ExportedType ManifestResource GenericParam "
    "GenericParamConstraint MethodSpec"
)
_DEBUG_OWNERS = _ATTRIBUTE_OWNERS + " Document LocalScope LocalVariable LocalConstant ImportScope"
_TYPE = _coded("TypeDef TypeRef TypeSpec")
_METHOD = _coded("MethodDef MemberRef")
_IMPLEMENTATION = _coded("File AssemblyRef ExportedType")
_VERSION: dict[str, Column] = {"Major": 2, "Minor": 2, "Build": 2, "Revision": 2}
_IDENTITY: dict[str, Column] = {
    **_VERSION,
    "Flags": 4,
    "PublicKey": "blob",
    "Name": "string",
    "Culture": "string",
}
_TYPE_NAME: dict[str, Column] = {"Name": "string", "Namespace": "string"}
_PLATFORM: dict[str, Column] = {"Platform": 4, "Major": 4, "Minor": 4}

COLUMNS: dict[TableId, dict[str, Column]] = {
    _T.Module: {"Generation": 2, "Name": "string", "Mvid": "guid", "EncId": "guid", "EncBaseId": "guid"},
    _T.TypeRef: {"Scope": _coded("Module ModuleRef AssemblyRef TypeRef"), **_TYPE_NAME},
    _T.TypeDef: {
        "Flags": 4,
        **_TYPE_NAME,
        "Extends": _TYPE,
        "FieldList": Run(_T.Field, _T.FieldPtr),
        "MethodList": Run(_T.MethodDef, _T.MethodPtr),
    },
    _T.FieldPtr: {"Target": _T.Field},
    _T.Field: {"Flags": 2, "Name": "string", "Signature": "blob"},
    _T.MethodPtr: {"Target": _T.MethodDef},
    _T.MethodDef: {
        "Rva": 4,
        "ImplFlags": 2,
        "Flags": 2,
        "Name": "string",
        "Signature": "blob",
        "ParamList": Run(_T.Param, _T.ParamPtr),
    },
    _T.ParamPtr: {"Target": _T.Param},
    _T.Param: {"Flags": 2, "Sequence": 2, "Name": "string"},
    _T.InterfaceImpl: {"Class": _T.TypeDef, "Interface": _TYPE},
    _T.MemberRef: {
        "Class": _coded("TypeDef TypeRef ModuleRef MethodDef TypeSpec"),
        "Name": "string",
        "Signature": "blob",
    },
    _T.Constant: {"Type": 1, "Padding": 1, "Parent": _coded("Field Param Property"), "Value": "blob"},
    _T.CustomAttribute: {
        "Parent": _coded(_ATTRIBUTE_OWNERS),
        "Constructor": _coded("- - MethodDef MemberRef -"),
        "Value": "blob",
    },
    _T.FieldMarshal: {"Parent": _coded("Field Param"), "NativeType": "blob"},
    _T.DeclSecurity: {"Action": 2, "Parent": _coded("TypeDef MethodDef Assembly"), "PermissionSet": "blob"},
    _T.ClassLayout: {"PackingSize": 2, "ClassSize": 4, "Parent": _T.TypeDef},
    _T.FieldLayout: {"Offset": 4, "Field": _T.Field},
    _T.StandAloneSig: {"Signature": "blob"},
    _T.EventMap: {"Parent": _T.TypeDef, "List": Run(_T.Event, _T.EventPtr)},
    _T.EventPtr: {"Target": _T.Event},
    _T.Event: {"Flags": 2, "Name": "string", "Type": _TYPE},
    _T.PropertyMap: {"Parent": _T.TypeDef, "List": Run(_T.Property, _T.PropertyPtr)},
    _T.PropertyPtr: {"Target": _T.Property},
    _T.Property: {"Flags": 2, "Name": "string", "Signature": "blob"},
    _T.MethodSemantics: {"Semantics": 2, "Method": _T.MethodDef, "Association": _coded("Event Property")},
    _T.MethodImpl: {"Class": _T.TypeDef, "Body": _METHOD, "Declaration": _METHOD},
    _T.ModuleRef: {"Name": "string"},
    _T.TypeSpec: {"Signature": "blob"},
    _T.ImplMap: {"Flags": 2, "Member": _coded("Field MethodDef"), "Name": "string", "Scope": _T.ModuleRef},
    _T.FieldRva: {"Rva": 4, "Field": _T.Field},
    _T.EncLog: {"Token": 4, "Function": 4},
    _T.EncMap: {"Token": 4},
    _T.Assembly: {"HashAlgorithm": 4, **_IDENTITY},
    _T.AssemblyProcessor: {"Processor": 4},
    _T.AssemblyOS: _PLATFORM,
    _T.AssemblyRef: {**_IDENTITY, "Hash": "blob"},
    _T.AssemblyRefProcessor: {"Processor": 4, "AssemblyRef": _T.AssemblyRef},
    _T.AssemblyRefOS: {**_PLATFORM, "AssemblyRef": _T.AssemblyRef},
    _T.File: {"Flags": 4, "Name": "string", "Hash": "blob"},
    _T.ExportedType: {"Flags": 4, "TypeDefId": 4, **_TYPE_NAME, "Implementation": _IMPLEMENTATION},
    _T.ManifestResource: {"Offset": 4, "Flags": 4, "Name": "string", "Implementation": _IMPLEMENTATION},
    _T.NestedClass: {"Nested": _T.TypeDef, "Enclosing": _T.TypeDef},
    _T.GenericParam: {"Number": 2, "Flags": 2, "Owner": _coded("TypeDef MethodDef"), "Name": "string"},
    _T.MethodSpec: {"Method": _METHOD, "Instantiation": "blob"},
    _T.GenericParamConstraint: {"Owner": _T.GenericParam, "Constraint": _TYPE},
    _T.Document: {"Name": "blob", "HashAlgorithm": "guid", "Hash": "blob", "Language": "guid"},
    _T.MethodDebugInformation: {"Document": _T.Document, "SequencePoints": "blob"},
    _T.LocalScope: {
        "Method": _T.MethodDef,
        "ImportScope": _T.ImportScope,
        "VariableList": Run(_T.LocalVariable),
        "ConstantList": Run(_T.LocalConstant),
        "Start": 4,
        "Length": 4,
    },
    _T.LocalVariable: {"Attributes": 2, "Index": 2, "Name": "string"},
    _T.LocalConstant: {"Name": "string", "Signature": "blob"},
    _T.ImportScope: {"Parent": _T.ImportScope, "Imports": "blob"},
    _T.StateMachineMethod: {"MoveNext": _T.MethodDef, "Kickoff": _T.MethodDef},
    _T.CustomDebugInformation: {"Parent": _coded(_DEBUG_OWNERS), "Kind": "guid", "Value": "blob"},
}
