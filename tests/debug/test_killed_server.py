"""Live: nothing that the server started outlives it, even if it gets no chance to clean up."""

import os

import psutil

from tests.support.builds import built_dll, copy_fixture
from tests.support.dotnet import omnisharp_folder
from tests.support.gate import gate
from tests.support.raw_server import RawServer
from tests.support.till import BUILD, assert_gone, assert_stopped_at, at, ticking, values


def test_a_kill_during_every_kind_of_work_leaves_only_the_attached_program(netcoredbg, till, tmp_path):
    omnisharp_folder()
    watched, slow = (copy_fixture("Watched", tmp_path / name) for name in ("watched", "slow"))
    pid_file = tmp_path / "pid"
    with ticking(till, os.environ) as attached, gate(slow) as held_build, RawServer() as server:
        process = psutil.Process(server.process.pid)

        def stopped_at(marker, fixture, tool, **arguments):
            report = server.timed(tool, breakpoints=[at(marker, fixture)], timeoutMs=BUILD, **arguments)[1]
            assert_stopped_at(report, marker, fixture)
            return report

        server.timed("decompile_member", assemblyPath=till, typeName="Till.Program", memberName="Twice")
        [worker] = [each for each in process.children() if any("ilspy" in word for word in each.cmdline())]
        worker.suspend()  # Like one that is deep in a method, it will not notice that its input has ended.
        held = stopped_at("sleep", "Till", "attach", processId=attached.pid)
        stopped_at("started", "Till", "launch", program=till, args=["parent"])
        stopped_at("assertion", "Checks", "launch", program=built_dll("Checks"), test="AddsTax")
        stopped_at("serving", "Watched", "launch_watch", projectPath=watched, args=["--", "serve", "0"])
        server.timed("continue", timeoutMs=0)
        hang = {"assembly": built_dll("Callee"), "type": "Unruly", "method": "Hang", "args": [pid_file]}
        server.start("tools/call", {"name": "invoke", "arguments": hang | {"timeoutMs": BUILD}})
        server.start("tools/call", {"name": "launch", "arguments": {"program": slow}})
        with held_build():
            while not pid_file.exists():
                server.timed("status", timeoutMs=100)
            family = process.children(recursive=True)
            commands = " ".join(word for each in family for word in each.cmdline())
            for word in ("netcoredbg", "testhost", "dotnet-watch", "Watched.App", "InvokeHost", "tick", "build"):
                assert word in commands
            process.kill()
            assert_gone(family)
        assert any(int(line) > int(values(held)["ticks"]) + 2 for line in attached.stdout)
