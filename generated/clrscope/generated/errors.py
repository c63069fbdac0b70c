# Generated from specs/ by `python -m codegen`. Do not edit.
from enum import StrEnum


class ErrorCode(StrEnum):
    ACCESS_DENIED = "AccessDenied"
    AMBIGUOUS_TYPE_NAME = "AmbiguousTypeName"
    ASSEMBLY_NOT_FOUND = "AssemblyNotFound"
    DEBUGGER_NOT_FOUND = "DebuggerNotFound"
    DEPENDENCY_RESOLUTION_FAILED = "DependencyResolutionFailed"
    DOWNLOAD_FAILED = "DownloadFailed"
    FILE_CHANGED = "FileChanged"
    INTERNAL_ERROR = "InternalError"
    INVALID_ARGUMENT = "InvalidArgument"
    INVALID_ASSEMBLY = "InvalidAssembly"
    INVALID_CONTINUATION_TOKEN = "InvalidContinuationToken"
    INVALID_FORMAT = "InvalidFormat"
    INVALID_PROJECTION = "InvalidProjection"
    LIMIT_EXCEEDED = "LimitExceeded"
    MEMBER_NOT_FOUND = "MemberNotFound"
    OVERLOAD_NOT_FOUND = "OverloadNotFound"
    RESPONSE_TOO_LARGE = "ResponseTooLarge"
    STALE_ASSEMBLY_HANDLE = "StaleAssemblyHandle"
    TYPE_NOT_FOUND = "TypeNotFound"
    UNKNOWN_ASSEMBLY_HANDLE = "UnknownAssemblyHandle"
    XML_NOT_FOUND = "XmlNotFound"
