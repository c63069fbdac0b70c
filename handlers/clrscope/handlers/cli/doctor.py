"""`clrscope doctor`: what was found, which tools that enables, and the fix for each gap."""

import platform
import textwrap
from importlib.metadata import version

from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.cli.findings import Finding, examine, tools_waiting
from clrscope.handlers.toolchain.processes import Programs

_WIDTH = 110
_INDENT = " " * 26


def run_doctor() -> int:
    """1 if something is broken. What is merely missing is no failure: inspection needs none of it."""
    system = f"{platform.system()} {platform.machine()}"
    print(f"clrscope {version('clrscope')}, Python {platform.python_version()}, {system}\n")
    findings = examine(Programs(Services()))
    waiting = tools_waiting(findings)
    for finding in findings:
        _print_finding(finding, waiting.get(finding.name, []))
    print()
    _print_groups({name for names in waiting.values() for name in names})
    return int(any(finding.state == "broken" for finding in findings))


def _print_finding(finding: Finding, tools: list[str]) -> None:
    print(f"{finding.state:<9}{finding.name:<17}{finding.detail}")
    if finding.state != "ok":
        needed_by = "; ".join(filter(None, (", ".join(tools), finding.loss)))
        for text in (f"Needed for: {needed_by}.", f"Fix: {finding.fix}"):
            lines = textwrap.wrap(text, _WIDTH - len(_INDENT), break_long_words=False, break_on_hyphens=False)
            print(textwrap.indent("\n".join(lines), _INDENT))


def _print_groups(waiting: set[str]) -> None:
    tools = catalogue().tools
    print(f"{len(tools) - len(waiting)} of {len(tools)} tools are ready.")
    for group in dict.fromkeys(tool.group for tool in tools.values()):
        names = {name for name, tool in tools.items() if tool.group == group}
        print(f"  {group:<12}{len(names - waiting):>3} of {len(names)}")
