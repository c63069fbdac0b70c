"""A wheel, a git URL and the plugin each install into a clean environment, outside the checkout, and work."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from clrscope.handlers.toolchain.conda import install_from_conda_forge
from tests.support.client import connect
from tests.support.golden import ROOT


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def uv(*arguments, cwd):
    return run(sys.executable, "-m", "uv", "--system-certs", *arguments, cwd=cwd)


def interpreter(version):
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    prefix = install_from_conda_forge("python", version)
    return prefix / "python.exe" if sys.platform == "win32" else prefix / "bin" / "python"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"clrscope @ git+{ROOT.as_uri()}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"


@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_a_clean_install_runs_the_demo_and_invoke(source, version, shop, tmp_path, request):
    uv("venv", "--python", interpreter(version), "env", cwd=tmp_path)
    uv("pip", "install", "--python", "env", request.getfixturevalue(source), cwd=tmp_path)
    clrscope = shutil.which("clrscope", path=tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin"))
    assert "public class PyObject" in run(clrscope, "demo", cwd=tmp_path)
    call = ["invoke", f"assembly={shop}", "type=Shop.OrderRepository", "method=ToString"]
    assert json.loads(run(clrscope, "call", *call, cwd=tmp_path))["data"]["returnValue"] == "orders"


def test_the_plugins_own_command_starts_a_working_server_outside_the_checkout(checkout, shop, tmp_path_factory):
    """As Claude Code does it: from a copy of the plugin, in the user's repository."""
    marketplace, plugin = (
        json.loads((checkout / ".claude-plugin" / name).read_bytes()) for name in ("marketplace.json", "plugin.json")
    )
    (entry,) = marketplace["plugins"]
    root = (checkout / entry["source"]).resolve()
    (server,) = plugin["mcpServers"].values()
    arguments = [each.replace("${CLAUDE_PLUGIN_ROOT}", str(root)) for each in server["args"]]
    assert arguments[:2] == ["--from", str(root)], "anything else would install whatever PyPI has under this name"
    command = shutil.which(server["command"], path=sysconfig.get_path("scripts"))
    variables = {"UV_NATIVE_TLS": "1", "UV_PYTHON": sys.executable}
    with connect(command=(command, *arguments), cwd=tmp_path_factory.mktemp("elsewhere"), env=variables) as session:
        assert session.client.server_info.version == plugin["version"]
        assert "class Order" in session.data("find_symbol", query="Order", within=shop)["lines"][1]
        listed = {tool.name for tool in session.run("list_tools").tools}
    skill = (root / plugin["skills"] / entry["name"] / "SKILL.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(\w+)`[,.]", skill)) == listed


@pytest.mark.parametrize("system", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_installing_compiles_nothing(system, tmp_path):
    """pip takes the newest version of each dependency, whether or not it has a wheel."""
    command = ("pip", "compile", ROOT / "pyproject.toml", "--python-platform", system, "--python-version", "3.13")
    plain = ("--no-header", "--no-annotate")
    assert uv(*command, *plain, cwd=tmp_path) == uv(*command, *plain, "--only-binary", ":all:", cwd=tmp_path)
