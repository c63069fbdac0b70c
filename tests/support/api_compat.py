"""The SDK's ApiCompat as an oracle, and our own comparison in the same terms."""

import re
from typing import NamedTuple

from defusedxml import ElementTree

from clrscope.handlers.analysis.api_diff.compare import compare
from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.scope import Scope
from tests.support.builds import source_folder
from tests.support.dotnet import run_dotnet


class Finding(NamedTuple):
    code: str
    target: str
    """A documentation id, or an assembly's full name."""
    assembly: str


def api_compat(left, right, left_references, right_references, scratch):
    """`left` and `right` are both assemblies or both folders. References are lists of folders."""
    findings = scratch / "findings.xml"
    properties = {
        "Left": left,
        "Right": right,
        "LeftReferences": "%2C".join(map(str, left_references)),
        "RightReferences": "%2C".join(map(str, right_references)),
        "Findings": findings,
    }
    switches = [f"-p:{name}={value}" for name, value in properties.items()]
    run_dotnet("msbuild", source_folder("ApiCompat") / "ApiCompat.proj", *switches)
    return {
        Finding(
            each.findtext("DiagnosticId"),
            # A constraint's finding adds the parameter's position and the constraint to the id.
            re.sub(r"``[0-9]+:.*", "", each.findtext("Target")),
            re.split(r"[/\\]", each.findtext("Left") or "")[-1].removesuffix(".dll"),
        )
        for each in ElementTree.parse(findings).getroot()
    }


def compare_files(left, right, load=open_module):
    return compare(Scope(left, (), load).primary, Scope(right, (), load).primary, Monitor())


def ids_of(change):
    """The documentation ids under which ApiCompat may report a change: a property's are its accessors'."""
    entity = change.entity
    return {doc_id(each) for each in (entity, *(methods_of(entity) if isinstance(entity, Member) else ()))}
