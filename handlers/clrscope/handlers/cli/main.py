"""The `clrscope` command. Each subcommand imports what it needs, so that none pays for another."""

import argparse
import io
import os
import sys
from importlib.metadata import version

from clrscope.handlers.base.log import start_logging
from clrscope.handlers.base.settings import variable
from clrscope.handlers.calls.catalogue import catalogue


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clrscope", description="An MCP server for .NET code. With no command, it serves stdio."
    )
    parser.add_argument("-v", "--version", dest="run", action="store_const", const=_version, help="print the version")
    parser.add_argument("--profile", help="the tools listed at the start: full (default), lean, core or debug")
    parser.add_argument("--workspace", help="the repository; by default the client's roots, else the working folder")
    parser.set_defaults(run=_serve)
    commands = parser.add_subparsers(metavar="COMMAND")

    call = commands.add_parser("call", help="run one tool and print its reply")
    call.add_argument("tool")
    call.add_argument("arguments", nargs="*", metavar="key=value")
    call.set_defaults(run=_call)

    tools = commands.add_parser("tools", help="list the tools and their arguments")
    tools.add_argument("names", nargs="*", metavar="TOOL", help="describe these in full")
    tools.set_defaults(run=_tools)

    doctor = commands.add_parser("doctor", help="report what is installed, and the fix for each gap")
    doctor.set_defaults(run=_doctor)

    setup = commands.add_parser("setup", help="fetch what is missing")
    setup.add_argument("parts", nargs="*", metavar="PART", help="only these: dotnet, ilspy, netcoredbg, diagnostics")
    setup.set_defaults(run=_setup)

    demo = commands.add_parser("demo", help="start the server and tour an assembly as an MCP client")
    demo.add_argument("assembly", nargs="?", help="default: Python.Runtime.dll from the pythonnet package")
    demo.set_defaults(run=_demo)
    return parser


def _version(_: argparse.Namespace) -> int:
    print(f"clrscope {version('clrscope')}")
    return 0


def _serve(options: argparse.Namespace) -> int:
    from clrscope.handlers.cli.tuning import deferred_validators, permanent_allocations, share_one_heap

    share_one_heap()
    with permanent_allocations(), deferred_validators():
        import anyio

        from clrscope.handlers.server.dispatch import preload_common_tools
        from clrscope.handlers.server.stdio import serve

        preload_common_tools()
    anyio.run(serve, options.profile)
    return 0


def _call(options: argparse.Namespace) -> int:
    from clrscope.handlers.cli.call import run_call

    return run_call(options.tool, options.arguments)


def _tools(options: argparse.Namespace) -> int:
    from clrscope.handlers.cli.tools import run_tools

    return run_tools(options.profile, options.names)


def _doctor(_: argparse.Namespace) -> int:
    from clrscope.handlers.cli.doctor import run_doctor

    return run_doctor()


def _setup(options: argparse.Namespace) -> int:
    from clrscope.handlers.cli.setup import run_setup

    return run_setup(options.parts)


def _demo(options: argparse.Namespace) -> int:
    from clrscope.handlers.cli.demo import run_demo

    return run_demo(options.assembly)


def main(argv: list[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    start_logging()
    if options.workspace:
        os.environ["CLRSCOPE_WORKSPACE"] = options.workspace
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would otherwise use the ANSI code page.
    profiles = list(catalogue().profiles)
    options.profile = (options.profile or variable("TOOL_PROFILE") or profiles[0]).strip().lower()
    if options.profile not in profiles:
        print(f"clrscope: '{options.profile}' is not a profile. Use one of: {', '.join(profiles)}.", file=sys.stderr)
        return 1
    try:
        return int(options.run(options))
    except KeyboardInterrupt:
        return 130
