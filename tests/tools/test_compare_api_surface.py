"""compare_api_surface's arguments: paths, handles and packages, filters, pages and bad input."""

import shutil

import pytest

from tests.support.client import connect
from tests.support.dotnet import reference_pack, runtime_folder

TOOL = "compare_api_surface"


@pytest.fixture(scope="module")
def packaged(rule_versions, tmp_path_factory):
    """A server whose NuGet cache holds the fixture under several versions and frameworks."""
    cache = tmp_path_factory.mktemp("cache")
    layout = {
        "1.0.0": ("left", "netstandard2.0", "net6.0"),
        "2.0.0": ("right", "netstandard2.0", "net8.0"),
        "0.1.0": ("left", "net20"),
        "1.5.0": ("left", "net9.0"),
    }
    for version, (side, *frameworks) in layout.items():
        for tfm in frameworks:
            (folder := cache / "rules" / version / "lib" / tfm).mkdir(parents=True)
            shutil.copy(rule_versions[side], folder)
    with connect(env={"NUGET_PACKAGES": cache}) as session:
        yield session


def test_summary_lists_the_breaking_changes_of_the_full_list(server, rule_versions):
    full = server.all_pages(TOOL, "changes", **rule_versions, projection="full", maxItems=40)
    summary = server.all_pages(TOOL, "changes", **rule_versions, maxItems=40)
    narrowed = server.all_pages(TOOL, "changes", **rule_versions, projection="full", breakingOnly=True)
    assert narrowed == [change for change in full if change["breaking"]]
    assert [each["signature"] for each in summary] == [each["signature"] for each in narrowed]
    assert "reasons" not in summary[0]
    counts = server.data(TOOL, **rule_versions)["counts"]
    assert counts.pop("breaking") == len(summary) < len(full) == sum(counts.values())
    assert (counts["typesAdded"], counts["typesRemoved"]) == (1, 2)


def test_both_signatures(server, rule_versions):
    changes = server.data(TOOL, **rule_versions, projection="full", namespaceFilter="rules.members")["changes"]
    (change,) = (each for each in changes if each["member"] == "Returns")
    assert (change["leftSignature"], change["rightSignature"]) == ("public int Returns()", "public long Returns()")


def test_a_namespace_filter_matches_whole_parts(server, rule_versions):
    assert server.data(TOOL, **rule_versions, namespaceFilter="Rules")["total"] > 0
    reply = server.data(TOOL, **rule_versions, namespaceFilter="Rules.Type")
    assert reply["counts"]["breaking"] == reply["total"] == 0
    assert "Rules.Types" in reply["note"]


def test_an_assembly_equals_itself(server, shop):
    reply = server.data(TOOL, left=shop, right=shop, projection="full")
    assert reply["changes"] == []
    assert reply["warnings"] == ["left and right are the same file."]


def test_swapped_sides_are_pointed_out(server, rule_versions):
    reply = server.data(TOOL, left=rule_versions["right"], right=rule_versions["left"])
    assert "fell from 2.0.0.0 to 1.0.0.0" in reply["warnings"][0]


def test_handles(server, rule_versions):
    handles = {side: server.data("open_assembly", assemblyPath=path)["handle"] for side, path in rule_versions.items()}
    reply = server.data(TOOL, **handles)
    assert reply["left"]["source"] == reply["right"]["source"] == "handle"
    assert reply["counts"] == server.data(TOOL, **rule_versions)["counts"]
    error = server.error(TOOL, "UnknownAssemblyHandle", left=handles["left"], right="asm_000000000000")
    assert error["details"]["side"] == "right"


def test_packages_use_a_framework_that_both_have(packaged):
    reply = packaged.data(TOOL, left="Rules@1.0", right="Rules", namespaceFilter="Rules.Accessors")
    sides = [(reply[side]["source"], reply[side]["packageVersion"], reply[side]["tfm"]) for side in ("left", "right")]
    assert sides == [("nuget", "1.0.0", "netstandard2.0"), ("nuget", "2.0.0", "netstandard2.0")]
    assert reply["counts"]["breaking"] == 6


@pytest.mark.parametrize(
    ("left", "tfm", "folders", "warning"),
    [
        ("Rules@1.0.0", "net8.0", ("net6.0", "net8.0"), "folders differ"),
        ("Rules@1.5.0", "", ("net9.0", "net8.0"), "folders differ"),
        ("Rules@0.1.0", "", ("net20", "net8.0"), "share no target framework"),
    ],
)
def test_packages_with_different_frameworks(packaged, left, tfm, folders, warning):
    reply = packaged.data(TOOL, left=left, right="Rules@2.0.0", tfm=tfm)
    assert (reply["left"]["tfm"], reply["right"]["tfm"]) == folders
    assert warning in reply["warnings"][0]


def test_a_package_against_a_build_takes_the_builds_framework(packaged, rule_versions):
    reply = packaged.data(TOOL, left="Rules@1.0.0", right=rule_versions["right"])
    assert (reply["left"]["tfm"], reply["right"]["source"]) == ("net6.0", "path")


def test_a_forwarder_to_a_missing_assembly_is_no_removal(packaged):
    reply = packaged.data(TOOL, left="Rules@1.0.0", right="Rules", namespaceFilter="Rules.Moves", projection="full")
    assert [each["breaking"] for each in reply["changes"] if "Forwarded" in each["type"]] == [False, False]
    assert any("Not found: Rules.Moved" in each for each in reply["warnings"])


def test_lookup_errors_name_the_side(packaged):
    error = packaged.error(TOOL, "VersionNotFound", left="Rules@1.0.0", right="Rules@3.0.0")
    assert error["details"]["side"] == "right"
    assert "2.0.0" in error["details"]["lookup"]["availableVersions"]
    assert packaged.error(TOOL, "PackageNotFound", left="Rulez", right="Rules")["details"]["side"] == "left"
    packaged.error(TOOL, "AssemblyNotFound", left="Rules.dll", right="Rules")
    packaged.error(TOOL, "AssemblyNotFound", left="Rules@1.5.0", right="Rules", tfm="net6.0")


def test_a_runtime_facade_keeps_the_api_of_its_reference_assembly(server):
    name = "System.Threading.Thread.dll"
    reply = server.data(TOOL, left=reference_pack() / name, right=runtime_folder() / name, projection="full")
    assert reply["counts"]["breaking"] == 0
    assert "System.Threading.Thread" in [each["type"] for each in reply["changes"] if "forwarder" in each["reason"]]


def test_a_rebuild_is_noticed(server, rule_versions, tmp_path):
    right = shutil.copy(rule_versions["right"], tmp_path)
    first = server.data(TOOL, left=rule_versions["left"], right=right, maxItems=1)
    shutil.copy(rule_versions["left"], right)
    assert server.data(TOOL, left=rule_versions["left"], right=right, maxItems=1)["total"] == 0
    arguments = {"left": rule_versions["left"], "right": right, "continuationToken": first["nextToken"]}
    server.error(TOOL, "InvalidContinuationToken", **arguments)


def test_a_file_that_is_no_assembly(server, rule_versions):
    error = server.error(TOOL, "InvalidAssembly", left=rule_versions["left"].with_suffix(".pdb"), right="Rules")
    assert error["details"] == {"side": "left", "reason": "portablePdb"}
