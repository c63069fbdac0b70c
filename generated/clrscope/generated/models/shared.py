# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict

from pydantic import Field

from clrscope.generated.contract import Model


class WithinArguments(Model):
    within: str | None = None
    max_chars: Annotated[int, Field(alias="maxChars", ge=1000)] = 4000


class VersionPairArguments(Model):
    left: Annotated[str, Field(min_length=1)]
    right: Annotated[str, Field(min_length=1)]
    tfm: str | None = None


class ApiSide(Model):
    source: Literal["path", "handle", "nuget"]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    assembly_name: Annotated[str, Field(alias="assemblyName")]
    assembly_version: Annotated[str, Field(alias="assemblyVersion")]
    package_id: Annotated[str | None, Field(alias="packageId")]
    package_version: Annotated[str | None, Field(alias="packageVersion")]
    tfm: str | None


class ApiChange(Model):
    change: Literal["added", "removed", "changed"]
    scope: Literal["type", "member"]
    type: str
    member_kind: Annotated[str | None, Field(alias="memberKind")]
    member: str | None
    breaking: bool
    signature: str
    reason: str
    if TYPE_CHECKING:

        def to_keys(self) -> ApiChangeKeys: ...


class CacheArguments(Model):
    no_cache: Annotated[bool, Field(alias="noCache")] = False


class AssemblyArguments(CacheArguments):
    assembly_path: Annotated[str | None, Field(alias="assemblyPath")] = None
    assembly_handle: Annotated[str | None, Field(alias="assemblyHandle")] = None


class MoreAssembliesArguments(Model):
    additional_assemblies: Annotated[list[str] | None, Field(alias="additionalAssemblies")] = None


class TypeArguments(AssemblyArguments):
    type_name: Annotated[str, Field(alias="typeName", min_length=1)]


class ContinuationArguments(Model):
    continuation_token: Annotated[str | None, Field(alias="continuationToken")] = None


class TokenArguments(ContinuationArguments):
    max_items: Annotated[int | None, Field(alias="maxItems")] = None


class PageArguments(TokenArguments):
    skip: int | None = None


class ProjectionArguments(Model):
    projection: Literal["summary", "full"] = "summary"


class CaseArguments(Model):
    case_sensitive: Annotated[bool, Field(alias="caseSensitive")] = False


class NonPublicArguments(Model):
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")] = False


class GraphArguments(Model):
    format: Literal["json", "mermaid"] = "json"
    max_nodes: Annotated[int, Field(alias="maxNodes")] = 50


class OverloadArguments(Model):
    parameter_types: Annotated[str | None, Field(alias="parameterTypes")] = None


class Hint(Model):
    """
    A tool that can take the answer further.
    """

    tool: str
    reason: str
    group: str | None


class UnreadableFile(Model):
    path: str
    problem: str


class Stale(Model):
    """
    Paths are relative to the workspace.
    """

    changed: list[str] | None = None
    added: list[str] | None = None
    deleted: list[str] | None = None
    not_built: Annotated[list[str] | None, Field(alias="notBuilt")] = None
    behind: list[str] | None = None
    advice: str


class Caveats(Model):
    """
    What any answer from assemblies may have to admit. The dispatcher adds these to the payload.
    """

    unresolved: list[str] | None = None
    unreadable: list[UnreadableFile] | None = None
    stale: Stale | None = None
    other_versions: Annotated[str | None, Field(alias="otherVersions")] = None


class Noted(Model):
    note: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> NotedKeys: ...


class Marked(Model):
    obsolete: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> MarkedKeys: ...


class Pagination(Model):
    has_more: Annotated[bool, Field(alias="hasMore")]
    recommended_page_size: Annotated[int, Field(alias="recommendedPageSize")]
    estimated_total_chars: Annotated[int, Field(alias="estimatedTotalChars")]
    current_page_chars: Annotated[int, Field(alias="currentPageChars")]
    pagination_advised: Annotated[bool, Field(alias="paginationAdvised")]


class Counted(Noted):
    total: int
    count: int
    next_token: Annotated[str | None, Field(alias="nextToken")]
    if TYPE_CHECKING:

        def to_keys(self) -> CountedKeys: ...


class Paged(Counted):
    pagination: Pagination
    if TYPE_CHECKING:

        def to_keys(self) -> PagedKeys: ...


class Attr(Model):
    """
    A custom attribute. An enum argument is a number, and a type is {FullName, AssemblyName}.
    """

    attribute_type: Annotated[str, Field(alias="AttributeType")]
    constructor_arguments: Annotated[list[Any], Field(alias="ConstructorArguments")]
    named_arguments: Annotated[dict[str, Any], Field(alias="NamedArguments")]
    allow_multiple: Annotated[bool | None, Field(alias="AllowMultiple")]
    valid_on: Annotated[int | None, Field(alias="ValidOn")]
    problem: Annotated[str | None, Field(alias="Problem")] = None


class GenParam(Model):
    name: Annotated[str, Field(alias="Name")]
    position: Annotated[int, Field(alias="Position")]
    constraints: Annotated[int, Field(alias="Constraints")]
    type_constraints: Annotated[list[str], Field(alias="TypeConstraints")]
    has_reference_type_constraint: Annotated[bool, Field(alias="HasReferenceTypeConstraint")]
    has_value_type_constraint: Annotated[bool, Field(alias="HasValueTypeConstraint")]
    has_default_constructor_constraint: Annotated[bool, Field(alias="HasDefaultConstructorConstraint")]


class TypeSummary(Model):
    full_name: Annotated[str, Field(alias="FullName")]
    namespace: Annotated[str | None, Field(alias="Namespace")]
    kind: Annotated[int, Field(alias="Kind")]
    obsolete: Annotated[str | None, Field(alias="Obsolete")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> TypeSummaryKeys: ...


class TypeInfo(TypeSummary):
    name: Annotated[str, Field(alias="Name")]
    declaration: Annotated[str, Field(alias="Declaration")]
    accessibility: Annotated[int, Field(alias="Accessibility")]
    is_abstract: Annotated[bool, Field(alias="IsAbstract")]
    is_sealed: Annotated[bool, Field(alias="IsSealed")]
    is_static: Annotated[bool, Field(alias="IsStatic")]
    is_generic: Annotated[bool, Field(alias="IsGeneric")]
    is_nested: Annotated[bool, Field(alias="IsNested")]
    assembly_name: Annotated[str, Field(alias="AssemblyName")]
    base_type: Annotated[str | None, Field(alias="BaseType")]
    interfaces: Annotated[list[str], Field(alias="Interfaces")]
    attributes: Annotated[list[Attr], Field(alias="Attributes")]
    generic_parameters: Annotated[list[GenParam], Field(alias="GenericParameters")]
    nested_types: Annotated[list[TypeInfo], Field(alias="NestedTypes")]
    nested_types_omitted: Annotated[int | None, Field(alias="NestedTypesOmitted")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> TypeInfoKeys: ...


class TypeTraits(Marked):
    is_class: Annotated[bool, Field(alias="isClass")]
    is_interface: Annotated[bool, Field(alias="isInterface")]
    is_enum: Annotated[bool, Field(alias="isEnum")]
    is_abstract: Annotated[bool, Field(alias="isAbstract")]
    is_sealed: Annotated[bool, Field(alias="isSealed")]
    is_generic: Annotated[bool, Field(alias="isGeneric")]
    base_type: Annotated[str | None, Field(alias="baseType")]
    interfaces: list[str]
    if TYPE_CHECKING:

        def to_keys(self) -> TypeTraitsKeys: ...


class TypePage(Noted):
    total_type_count: Annotated[int, Field(alias="totalTypeCount")]
    returned_type_count: Annotated[int, Field(alias="returnedTypeCount")]
    next_token: Annotated[str | None, Field(alias="nextToken")]
    if TYPE_CHECKING:

        def to_keys(self) -> TypePageKeys: ...


class SessionArguments(Model):
    session_id: Annotated[str | None, Field(alias="sessionId")] = None


class WaitArguments(Model):
    timeout_ms: Annotated[int | None, Field(alias="timeoutMs", ge=0, le=600000)] = None


class BreakpointArguments(Model):
    file: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    line: Annotated[int | None, Field(ge=1, le=16000000)] = None
    symbol: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    route: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    writes_to: Annotated[str | None, Field(alias="writesTo", max_length=1000, min_length=1)] = None
    exception: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    condition: Annotated[str | None, Field(max_length=1000)] = None
    hit_count: Annotated[int | None, Field(alias="hitCount", ge=1)] = None
    log_message: Annotated[str | None, Field(alias="logMessage", max_length=1000)] = None
    compiled: bool | None = None


class BreakpointRequest(Model):
    """
    One target (file and line, symbol, route, writesTo, or exception) and when to stop there.
    """

    file: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    line: Annotated[int | None, Field(ge=1, le=16000000)] = None
    symbol: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    route: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    writes_to: Annotated[str | None, Field(alias="writesTo", max_length=1000, min_length=1)] = None
    exception: Annotated[str | None, Field(max_length=1000, min_length=1)] = None
    condition: Annotated[str | None, Field(max_length=1000)] = None
    hit_count: Annotated[int | None, Field(alias="hitCount", ge=1)] = None
    log_message: Annotated[str | None, Field(alias="logMessage", max_length=1000)] = None
    compiled: bool | None = None


class SourceLine(Model):
    file: str
    line: int
    if TYPE_CHECKING:

        def to_keys(self) -> SourceLineKeys: ...


class BreakpointState(Model):
    id: int
    verified: bool
    file: str | None = None
    line: int | None = None
    requested_line: Annotated[int | None, Field(alias="requestedLine")] = None
    locations: list[SourceLine] | None = None
    location_count: Annotated[int | None, Field(alias="locationCount")] = None
    symbol: str | None = None
    route: str | None = None
    writes_to: Annotated[str | None, Field(alias="writesTo")] = None
    exception: str | None = None
    condition: str | None = None
    hit_count: Annotated[int | None, Field(alias="hitCount")] = None
    log_message: Annotated[str | None, Field(alias="logMessage")] = None
    compiled: bool | None = None
    passes: int | None = None
    hits: int
    message: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> BreakpointStateKeys: ...


class StopLocation(SourceLine):
    function: str
    if TYPE_CHECKING:

        def to_keys(self) -> StopLocationKeys: ...


class DebugFrame(Model):
    frame_id: Annotated[int, Field(alias="frameId")]
    function: str
    file: str | None
    line: int | None
    awaiting: bool | None = None
    folded: int | None = None


class DebugVariable(Model):
    name: str
    type: str
    value: str
    variables_reference: Annotated[int, Field(alias="variablesReference")]


class ThrownException(Model):
    type: str
    message: str | None
    stack_trace: Annotated[list[str] | None, Field(alias="stackTrace")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> ThrownExceptionKeys: ...


class StopException(ThrownException):
    stage: Literal["thrown", "user-unhandled", "unhandled"]
    inner_exceptions: Annotated[list[ThrownException], Field(alias="innerExceptions")]
    null_expression: Annotated[str | None, Field(alias="nullExpression")] = None
    null_candidates: Annotated[list[str] | None, Field(alias="nullCandidates")] = None
    null_note: Annotated[str | None, Field(alias="nullNote")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> StopExceptionKeys: ...


class EndedSession(Model):
    session_id: Annotated[str, Field(alias="sessionId")]
    outcome: Literal["terminated", "detached", "alreadyExited"]
    output: str
    selected_session_id: Annotated[str | None, Field(alias="selectedSessionId")]


class WatchState(Model):
    phase: Literal["building", "attached", "buildFailed", "waitingForEdit", "ended"]
    reconnecting: bool
    watcher_process_id: Annotated[int | None, Field(alias="watcherProcessId")]
    app_process_id: Annotated[int | None, Field(alias="appProcessId")]
    starts: int
    build_errors: Annotated[list[str] | None, Field(alias="buildErrors")] = None
    problem: str | None = None


class TestOutcome(Model):
    name: str
    outcome: Literal["passed", "failed", "skipped"]
    message: str | None = None
    at: list[str] | None = None
    output: str | None = None


class TestResults(Model):
    passed: int
    failed: int
    skipped: int
    results: list[TestOutcome]


class StopReport(Model):
    """
    The keys from reason to exception are present only when the program is stopped. A stack overflow, which ends it, leaves location and exception.
    """

    session_id: Annotated[str, Field(alias="sessionId")]
    state: Literal["running", "stopped", "exited", "building"]
    process_id: Annotated[int | None, Field(alias="processId")]
    reason: Literal["breakpoint", "step", "entry", "pause", "exception"] | None = None
    thread_id: Annotated[int | None, Field(alias="threadId")] = None
    hit_breakpoint_ids: Annotated[list[int] | None, Field(alias="hitBreakpointIds")] = None
    trail: list[str] | None = None
    location: StopLocation | None = None
    source: list[str] | None = None
    stack: list[DebugFrame] | None = None
    locals: list[DebugVariable] | None = None
    changed: list[str] | None = None
    exception: StopException | None = None
    output: str
    output_omitted_lines: Annotated[int | None, Field(alias="outputOmittedLines")] = None
    waiting_for_input: Annotated[bool | None, Field(alias="waitingForInput")] = None
    exit_code: Annotated[int | None, Field(alias="exitCode")]
    breakpoints: list[BreakpointState] | None = None
    stale_modules: Annotated[list[str] | None, Field(alias="staleModules")] = None
    notes: list[str] | None = None
    tests: TestResults | None = None
    watch: WatchState | None = None


class VisibilityArguments(NonPublicArguments):
    include_public: Annotated[bool, Field(alias="includePublic")] = True
    include_static: Annotated[bool, Field(alias="includeStatic")] = True
    include_instance: Annotated[bool, Field(alias="includeInstance")] = True


class MemberFilterArguments(TypeArguments, VisibilityArguments, CaseArguments, PageArguments):
    name_contains: Annotated[str | None, Field(alias="nameContains")] = None
    has_attribute_contains: Annotated[str | None, Field(alias="hasAttributeContains")] = None
    include_inherited: Annotated[bool, Field(alias="includeInherited")] = False
    take: int | None = None
    sort_by: Annotated[str, Field(alias="sortBy")] = "name"
    sort_order: Annotated[str, Field(alias="sortOrder")] = "asc"


class Param(Model):
    name: str
    type_name: Annotated[str, Field(alias="typeName")]
    default_value: Annotated[str | None, Field(alias="defaultValue")]
    is_optional: Annotated[bool, Field(alias="isOptional")]
    is_out: Annotated[bool, Field(alias="isOut")]
    is_ref: Annotated[bool, Field(alias="isRef")]
    is_in: Annotated[bool, Field(alias="isIn")]
    is_params: Annotated[bool, Field(alias="isParams")]
    attributes: list[Attr]


class MemberHead(Marked):
    name: str
    signature: str
    declaring_type: Annotated[str | None, Field(alias="declaringType")] = None
    if TYPE_CHECKING:

        def to_keys(self) -> MemberHeadKeys: ...


class MemberCommon(MemberHead):
    access_modifier: Annotated[str, Field(alias="accessModifier")]
    is_static: Annotated[bool, Field(alias="isStatic")]
    attributes: list[Attr]
    if TYPE_CHECKING:

        def to_keys(self) -> MemberCommonKeys: ...


class OverridableMember(MemberCommon):
    """
    The four flags mean what the C# keywords mean.
    """

    is_virtual: Annotated[bool, Field(alias="isVirtual")]
    is_abstract: Annotated[bool, Field(alias="isAbstract")]
    is_sealed: Annotated[bool, Field(alias="isSealed")]
    is_override: Annotated[bool, Field(alias="isOverride")]
    if TYPE_CHECKING:

        def to_keys(self) -> OverridableMemberKeys: ...


class Method(OverridableMember):
    return_type: Annotated[str, Field(alias="returnType")]
    is_operator: Annotated[bool, Field(alias="isOperator")]
    is_extension_method: Annotated[bool, Field(alias="isExtensionMethod")]
    generic_type_parameters: Annotated[list[str], Field(alias="genericTypeParameters")]
    parameters: list[Param]
    if TYPE_CHECKING:

        def to_keys(self) -> MethodKeys: ...


class Property(OverridableMember):
    type_name: Annotated[str, Field(alias="typeName")]
    can_read: Annotated[bool, Field(alias="canRead")]
    can_write: Annotated[bool, Field(alias="canWrite")]
    is_indexer: Annotated[bool, Field(alias="isIndexer")]
    getter_access_modifier: Annotated[str | None, Field(alias="getterAccessModifier")]
    setter_access_modifier: Annotated[str | None, Field(alias="setterAccessModifier")]
    indexer_parameters: Annotated[list[Param], Field(alias="indexerParameters")]
    if TYPE_CHECKING:

        def to_keys(self) -> PropertyKeys: ...


class FieldMember(MemberCommon):
    type_name: Annotated[str, Field(alias="typeName")]
    is_read_only: Annotated[bool, Field(alias="isReadOnly")]
    is_const: Annotated[bool, Field(alias="isConst")]
    is_volatile: Annotated[bool, Field(alias="isVolatile")]
    is_init_only: Annotated[bool, Field(alias="isInitOnly")]
    constant_value: Annotated[Any, Field(alias="constantValue")]
    if TYPE_CHECKING:

        def to_keys(self) -> FieldMemberKeys: ...


class Event(OverridableMember):
    event_handler_type_name: Annotated[str, Field(alias="eventHandlerTypeName")]
    add_method_access_modifier: Annotated[str | None, Field(alias="addMethodAccessModifier")]
    remove_method_access_modifier: Annotated[str | None, Field(alias="removeMethodAccessModifier")]
    if TYPE_CHECKING:

        def to_keys(self) -> EventKeys: ...


class Constructor(MemberCommon):
    parameters: list[Param]
    if TYPE_CHECKING:

        def to_keys(self) -> ConstructorKeys: ...


class MemberPage(Counted, Marked):
    type_name: Annotated[str, Field(alias="typeName")]
    assembly_path: Annotated[str, Field(alias="assemblyPath")]
    if TYPE_CHECKING:

        def to_keys(self) -> MemberPageKeys: ...


class MethodBodyArguments(TypeArguments, CaseArguments, OverloadArguments):
    method_name: Annotated[str, Field(alias="methodName", min_length=1)]


class AllCodeArguments(Model):
    include_non_public: Annotated[bool, Field(alias="includeNonPublic")] = True


class ScanPage(Paged):
    scope: list[str]
    scope_count: Annotated[int | None, Field(alias="scopeCount")] = None
    projection: str
    if TYPE_CHECKING:

        def to_keys(self) -> ScanPageKeys: ...


class LookupPage(ScanPage):
    type_name: Annotated[str, Field(alias="typeName")]
    if TYPE_CHECKING:

        def to_keys(self) -> LookupPageKeys: ...


class SourcePosition(Model):
    file: str | None = None
    line: int | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> SourcePositionKeys: ...


class MemberHit(Marked):
    declaring_type: Annotated[str, Field(alias="declaringType")]
    member_kind: Annotated[str, Field(alias="memberKind")]
    member_name: Annotated[str, Field(alias="memberName")]
    if TYPE_CHECKING:

        def to_keys(self) -> MemberHitKeys: ...


class SourceLines(Model):
    """
    Lines of the original file, from 1, both included.
    """

    start: int
    end: int


class LineArguments(ContinuationArguments):
    max_lines: Annotated[int, Field(alias="maxLines", ge=1, le=5000)] = 400
    continuation_token: Annotated[str | None, Field(alias="continuationToken")] = None


class TextPage(Model):
    source: str
    start_line: Annotated[int, Field(alias="startLine")]
    line_count: Annotated[int, Field(alias="lineCount")]
    total_lines: Annotated[int, Field(alias="totalLines")]
    truncated: bool
    clipped_lines: Annotated[int, Field(alias="clippedLines")]
    continuation_token: Annotated[str | None, Field(alias="continuationToken")]
    if TYPE_CHECKING:

        def to_keys(self) -> TextPageKeys: ...


class Answer(Noted):
    lines: list[str] | None = None
    omitted: str | None = None
    if TYPE_CHECKING:

        def to_keys(self) -> AnswerKeys: ...


class NewSessionArguments(WaitArguments):
    session_id: Annotated[str | None, Field(alias="sessionId", max_length=100, min_length=1)] = None
    breakpoints: list[BreakpointRequest] | None = None


TypeInfo.model_rebuild()
if TYPE_CHECKING:

    class AnswerKeys(TypedDict):
        note: str | None
        lines: list[str] | None
        omitted: str | None

    class TextPageKeys(TypedDict):
        source: str
        start_line: int
        line_count: int
        total_lines: int
        truncated: bool
        clipped_lines: int
        continuation_token: str | None

    class MemberHitKeys(TypedDict):
        obsolete: str | None
        declaring_type: str
        member_kind: str
        member_name: str

    class SourcePositionKeys(TypedDict):
        file: str | None
        line: int | None

    class LookupPageKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str
        type_name: str

    class ScanPageKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination
        scope: list[str]
        scope_count: int | None
        projection: str

    class MemberPageKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        obsolete: str | None
        type_name: str
        assembly_path: str

    class ConstructorKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        parameters: list[Param]

    class EventKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        event_handler_type_name: str
        add_method_access_modifier: str | None
        remove_method_access_modifier: str | None

    class FieldMemberKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        type_name: str
        is_read_only: bool
        is_const: bool
        is_volatile: bool
        is_init_only: bool
        constant_value: Any

    class PropertyKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        type_name: str
        can_read: bool
        can_write: bool
        is_indexer: bool
        getter_access_modifier: str | None
        setter_access_modifier: str | None
        indexer_parameters: list[Param]

    class MethodKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool
        return_type: str
        is_operator: bool
        is_extension_method: bool
        generic_type_parameters: list[str]
        parameters: list[Param]

    class OverridableMemberKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]
        is_virtual: bool
        is_abstract: bool
        is_sealed: bool
        is_override: bool

    class MemberCommonKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None
        access_modifier: str
        is_static: bool
        attributes: list[Attr]

    class MemberHeadKeys(TypedDict):
        obsolete: str | None
        name: str
        signature: str
        declaring_type: str | None

    class StopExceptionKeys(TypedDict):
        type: str
        message: str | None
        stack_trace: list[str] | None
        stage: Literal["thrown", "user-unhandled", "unhandled"]
        inner_exceptions: list[ThrownException]
        null_expression: str | None
        null_candidates: list[str] | None
        null_note: str | None

    class ThrownExceptionKeys(TypedDict):
        type: str
        message: str | None
        stack_trace: list[str] | None

    class StopLocationKeys(TypedDict):
        file: str
        line: int
        function: str

    class BreakpointStateKeys(TypedDict):
        id: int
        verified: bool
        file: str | None
        line: int | None
        requested_line: int | None
        locations: list[SourceLine] | None
        location_count: int | None
        symbol: str | None
        route: str | None
        writes_to: str | None
        exception: str | None
        condition: str | None
        hit_count: int | None
        log_message: str | None
        compiled: bool | None
        passes: int | None
        hits: int
        message: str | None

    class SourceLineKeys(TypedDict):
        file: str
        line: int

    class TypePageKeys(TypedDict):
        note: str | None
        total_type_count: int
        returned_type_count: int
        next_token: str | None

    class TypeTraitsKeys(TypedDict):
        obsolete: str | None
        is_class: bool
        is_interface: bool
        is_enum: bool
        is_abstract: bool
        is_sealed: bool
        is_generic: bool
        base_type: str | None
        interfaces: list[str]

    class TypeInfoKeys(TypedDict):
        full_name: str
        namespace: str | None
        kind: int
        obsolete: str | None
        name: str
        declaration: str
        accessibility: int
        is_abstract: bool
        is_sealed: bool
        is_static: bool
        is_generic: bool
        is_nested: bool
        assembly_name: str
        base_type: str | None
        interfaces: list[str]
        attributes: list[Attr]
        generic_parameters: list[GenParam]
        nested_types: list[TypeInfo]
        nested_types_omitted: int | None

    class TypeSummaryKeys(TypedDict):
        full_name: str
        namespace: str | None
        kind: int
        obsolete: str | None

    class PagedKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None
        pagination: Pagination

    class CountedKeys(TypedDict):
        note: str | None
        total: int
        count: int
        next_token: str | None

    class MarkedKeys(TypedDict):
        obsolete: str | None

    class NotedKeys(TypedDict):
        note: str | None

    class ApiChangeKeys(TypedDict):
        change: Literal["added", "removed", "changed"]
        scope: Literal["type", "member"]
        type: str
        member_kind: str | None
        member: str | None
        breaking: bool
        signature: str
        reason: str
