"""The generator: what it refuses, that it is deterministic, and that a new tool needs two files."""

import json
import os
import re
import shutil

import pytest

from codegen.loading import load_spec
from codegen.reading import SpecError
from tests.support.checkout import python
from tests.support.golden import ROOT

TYPES = "tools/types.yaml"


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (TYPES, "kind: type.info", "kind: type.nope", "tools.get_type_info.kind: unknown kind 'type.nope'"),
        (TYPES, "    kind: type.info\n", "", "tools.get_type_info.kind: needs one kind"),
        (
            TYPES,
            "kind: type.info",
            "kind: type.info\n    errors: [Oops]",
            "get_type_info.errors: unknown error code 'Oops'",
        ),
        (TYPES, "AllInterfaces: string[]", "AllInterfaces: {type: array}", "AllInterfaces: an array needs `items`"),
        (TYPES, "AllInterfaces: string[]", "AllInterfaces: Strung[]", "AllInterfaces.items: unknown shape 'Strung'"),
        (TYPES, "uses: [TypeArguments]", "oneOf: []", "input.oneOf: clients refuse a combinator"),
        (TYPES, "get_nested_types: The", "get_nothing: The", "get_type_info.hints: unknown tool 'get_nothing'"),
        (TYPES, "maxItems: 5}", "maxItems: five}", "examples.0.arguments.maxItems: breaks the input schema"),
        (TYPES, "error: TypeNotFound", "error: XmlNotFound", "examples.2.error: unknown error code"),
        (TYPES, "kind: type.info", "kind: type.info\n    kind: type.list", "duplicate key 'kind'"),
        (TYPES, "  DerivedType:", "  Attr:", "shapes.Attr: 'Attr' is defined twice"),
        (TYPES, "extends: [TypeSummary]", "extends: [ForwardedType]", "shapes.ForwardedType: extends itself"),
        (TYPES, "effect: reads", "effect: looks", "effect: 'looks' is not one of"),
        ("prompts.yaml", "`get_type_hierarchy`", "`get_nested_types`", "cannot reach the tool 'get_nested_types'"),
        ("prompts.yaml", "loads: [diagnose]", "loads: []", "cannot reach the tool 'find_callers'"),
        ("server.yaml", "`show_source`", "`decompile_type`", "install.snippet: unknown tool 'decompile_type'"),
        ("resources.yaml", "typeName: fullName", "typeName: name", "routes.0: unknown variable 'name'"),
    ],
)
def test_a_bad_spec_is_refused_with_its_file_and_key(tmp_path, file, old, new, complaint):
    specs = shutil.copytree(ROOT / "specs", tmp_path / "specs")
    text = (specs / file).read_text(encoding="utf-8")
    assert old in text
    (specs / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(SpecError, match=f"(?s)^specs/{file}: .*{re.escape(complaint)}"):
        load_spec(specs)


def test_output_is_current_under_any_hash_seed_and_drift_fails_the_check(checkout):
    assert python("codegen", "--check", "--root", checkout, PYTHONHASHSEED="1").returncode == 0
    (checkout / "generated/clrscope/generated/kinds.py").write_text("")
    (checkout / "docs/reference/left_over.md").write_text("")
    result = python("codegen", "--check", "--root", checkout, PYTHONHASHSEED="2")
    assert result.returncode == 1
    assert result.stderr.split()[-2:] == ["docs/reference/left_over.md", "generated/clrscope/generated/kinds.py"]


def test_the_manuals_trial_tool_takes_one_spec_file_and_one_handler_file(checkout, shop):
    manual = (ROOT / "docs" / "adding-a-tool.md").read_text(encoding="utf-8")
    files = re.findall(r"`([\w/]+\.\w+)`:\n\n```\w+\n(.*?)```", manual, re.DOTALL)
    assert [name.partition("/")[0] for name, _ in files] == ["specs", "handlers"]
    for name, text in files:
        (checkout / name).write_text(text, encoding="utf-8")
    assert python("codegen", "--root", checkout).returncode == 0
    roots = os.pathsep.join(str(checkout / folder) for folder in ("generated", "handlers"))
    result = python("clrscope", "call", "list_namespaces", f"assemblyPath={shop}", cwd=checkout, PYTHONPATH=roots)
    assert [each["name"] for each in json.loads(result.stdout)["data"]["namespaces"]] == ["Shop", "Shop.Features"]
    assert "list_namespaces" in (checkout / "README.md").read_text(encoding="utf-8")
