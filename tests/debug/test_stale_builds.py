"""Live: a program that runs another build than the one on disk."""

import os
import shutil

from tests.support.builds import built_dll
from tests.support.till import PATIENT, at, ticking


def copied(dll, folder):
    return shutil.copytree(dll.parent, folder / "app") / dll.name


def replace(source, target):
    """As a build does it: the running program keeps the old file."""
    shutil.copy(source, target.with_suffix(".new")).replace(target)


def rebuild(dll):
    replace(built_dll("Till", DebugType="embedded", MapPaths="true"), dll)
    dll.with_suffix(".pdb").unlink()


def test_a_rebuild_under_a_launched_program_is_reported_until_a_restart(debugger, launch, till, tmp_path):
    dll = copied(till, tmp_path)
    assert "staleModules" not in launch("loop", at("pass"), program=dll)
    replace(till, dll)
    assert "staleModules" not in debugger.data("status"), "a newer file of the same build is not stale"
    rebuild(dll)
    report = debugger.data("continue", timeoutMs=PATIENT)
    assert (report["state"], report["staleModules"]) == ("stopped", [str(dll)])
    assert "another build of Till.dll" in report["notes"][-1]
    restarted = debugger.data("restart", timeoutMs=PATIENT)
    assert restarted["state"] == "stopped"
    assert "staleModules" not in restarted


def test_a_rebuild_before_attaching_is_reported(debugger, till, tmp_path):
    dll = copied(till, tmp_path)
    with ticking(dll, os.environ) as process:
        rebuild(dll)
        assert debugger.data("attach", processId=process.pid, timeoutMs=0)["staleModules"] == [str(dll)]
        debugger.data("terminate")
