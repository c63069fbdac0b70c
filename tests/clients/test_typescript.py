"""The official TypeScript clients and the Inspector."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from filelock import FileLock

from clrscope.handlers.base.settings import cache_folder
from tests.support.builds import WORKSPACE
from tests.support.examples import build_fixtures_of, spec

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def node_project():
    npm = shutil.which("npm") or pytest.skip("needs Node.js and npm")
    digest = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in ("package.json", "drive.mjs"))).hexdigest()
    folder = cache_folder() / "node" / digest[:12]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "drive.mjs").exists():
            shutil.copy(HERE / "package.json", folder)
            subprocess.run([npm, "install", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=folder, check=True)
            shutil.copy(HERE / "drive.mjs", folder)
    return folder


@pytest.mark.parametrize("flavour", ["sdk-1", "client-2", "client-2-modern"])
def test_a_client_lists_calls_reads_and_prompts(node_project, shop, flavour):
    examples = [each for tool in spec().tools.values() for each in tool.examples if not (each.needs or each.before)]
    for example in examples:
        build_fixtures_of(example)
    job = {
        "flavour": flavour,
        "command": sys.executable,
        "args": ["-m", "clrscope"],
        "cwd": str(WORKSPACE),
        "calls": [{"name": each.call.tool, "arguments": each.call.arguments} for each in examples],
        "uri": f"sherlock://assembly/{quote(str(shop), safe='')}/type/Shop.Order",
        "prompt": {"name": "explain_type", "arguments": {"assemblyPath": "Shop.dll", "typeName": "Order"}},
    }
    run = subprocess.run(
        ["node", "drive.mjs"], cwd=node_project, input=json.dumps(job), capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert seen["tools"] == spec().tools_in(spec().server.profiles["full"])
    assert [reply.get("code") for reply in seen["replies"]] == [each.error for each in examples]
    assert seen["resource"]["data"]["Name"] == "Order"
    assert '"Order"' in seen["prompt"]


@pytest.mark.parametrize("profile", ["full", "core"])
def test_the_inspectors_strict_schema_lint_is_clean(node_project, profile):
    inspector = shutil.which("mcp-inspector", path=node_project / "node_modules" / ".bin")
    server = shutil.which("clrscope", path=Path(sys.executable).parent)
    options = ["-e", f"CLRSCOPE_TOOL_PROFILE={profile}", "--method", "tools/list", "--strict"]
    run = subprocess.run([inspector, "--cli", server, *options], capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stderr) == (0, "")
    assert len(json.loads(run.stdout)["tools"]) == len(spec().tools_in(spec().server.profiles[profile]))
