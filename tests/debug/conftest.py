import pytest

from tests.support.builds import built_dll
from tests.support.dotnet import dotnet_root
from tests.support.till import PATIENT, apphost_of, at


@pytest.fixture
def relay(debugger):
    """Runs a scene of Relay on that version of .NET until it stops or exits."""

    def run(scene, *breakpoints, major=10, **options):
        program = apphost_of(built_dll("Relay", major=major))
        arguments = {"args": scene.split(), "breakpoints": breakpoints, "timeoutMs": PATIENT, **options}
        return debugger.data("launch", program=program, env={"DOTNET_ROOT": dotnet_root(major)}, **arguments)

    return run


@pytest.fixture
def scene(launch):
    """Runs a scene of Values, by default to the line that is marked with its name."""

    def run(name, *breakpoints, major=10):
        program, breakpoints = apphost_of(built_dll("Values", major=major)), breakpoints or [at(name.lower(), "Values")]
        return launch(name, *breakpoints, program=program, env={"DOTNET_ROOT": dotnet_root(major)})

    return run
