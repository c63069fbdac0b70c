# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model

from .shared import (
    AssemblyArguments,
    GenParam,
    GraphArguments,
    MoreAssembliesArguments,
    Noted,
    PageArguments,
    ProjectionArguments,
    TypeArguments,
    TypeInfo,
    TypePage,
    TypeSummary,
)


class ForwardedType(TypeSummary):
    """
    A type that a facade forwards.
    """

    forwarded_to: Annotated[str, Field(alias="ForwardedTo")]
    if TYPE_CHECKING:

        def to_keys(self) -> ForwardedTypeKeys: ...


class DerivedType(Model):
    type_full_name: Annotated[str, Field(alias="TypeFullName")]
    assembly_path: Annotated[str, Field(alias="AssemblyPath")]
    kind: Annotated[Literal["interface", "baseType"], Field(alias="Kind")]
    obsolete: Annotated[str | None, Field(alias="Obsolete")] = None


class Hierarchy(Model):
    """
    With `format=json`:
    """

    type_name: Annotated[str, Field(alias="TypeName")]
    inheritance_chain: Annotated[list[str], Field(alias="InheritanceChain")]
    all_interfaces: Annotated[list[str], Field(alias="AllInterfaces")]
    base_types: Annotated[list[TypeInfo], Field(alias="BaseTypes")]
    derived_types: Annotated[list[DerivedType] | None, Field(alias="DerivedTypes")]
    note: Annotated[str | None, Field(alias="Note")]


class HierarchyDiagram(Model):
    """
    With `format=mermaid`:
    """

    type_name: Annotated[str, Field(alias="typeName")]
    format: str
    diagram: str
    node_count: Annotated[int, Field(alias="nodeCount")]
    edge_count: Annotated[int, Field(alias="edgeCount")]
    truncated: bool
    note: str | None


class GetTypesFromAssemblyRequest(AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments):
    pass


class GetTypesFromAssemblyResult(TypePage):
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    projection: str
    types: list[TypeSummary | TypeInfo | ForwardedType]
    forwarded_type_count: Annotated[int | None, Field(alias="forwardedTypeCount")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> GetTypesFromAssemblyResultKeys: ...


class GetTypeInfoRequest(TypeArguments):
    pass


class GetTypeHierarchyRequest(TypeArguments, MoreAssembliesArguments, GraphArguments):
    pass


class GetGenericTypeInfoRequest(TypeArguments):
    pass


class GetGenericTypeInfoResult(Noted):
    type_name: Annotated[str, Field(alias="TypeName")]
    is_generic_type_definition: Annotated[bool, Field(alias="IsGenericTypeDefinition")]
    is_constructed_generic_type: Annotated[bool, Field(alias="IsConstructedGenericType")]
    generic_parameters: Annotated[list[GenParam], Field(alias="GenericParameters")]
    generic_arguments: Annotated[list[str], Field(alias="GenericArguments")]
    parameter_variances: Annotated[list[int], Field(alias="ParameterVariances")]
    if TYPE_CHECKING:

        def to_keys(self) -> GetGenericTypeInfoResultKeys: ...


class GetNestedTypesRequest(TypeArguments, PageArguments):
    pass


class GetNestedTypesResult(Model):
    type_name: Annotated[str, Field(alias="typeName")]
    nested_type_count: Annotated[int, Field(alias="nestedTypeCount")]
    nested: list[TypeInfo]
    next_token: Annotated[str | None, Field(alias="nextToken")]


if TYPE_CHECKING:
    from .shared import GenParam, TypeInfo, TypeSummary

    class GetGenericTypeInfoResultKeys(TypedDict):
        note: str | None
        type_name: str
        is_generic_type_definition: bool
        is_constructed_generic_type: bool
        generic_parameters: list[GenParam]
        generic_arguments: list[str]
        parameter_variances: list[int]

    class GetTypesFromAssemblyResultKeys(TypedDict):
        note: str | None
        total_type_count: int
        returned_type_count: int
        next_token: str | None
        assembly_path: str
        projection: str
        types: list[TypeSummary | TypeInfo | ForwardedType]
        forwarded_type_count: int | None

    class ForwardedTypeKeys(TypedDict):
        full_name: str
        namespace: str | None
        kind: int
        obsolete: str | None
        forwarded_to: str
