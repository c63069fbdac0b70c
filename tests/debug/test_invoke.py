"""invoke without a debugger. Expected values come from tests/fixtures/Callee."""

import shutil
from concurrent.futures import wait
from pathlib import Path

import psutil
import pytest

from tests.support.builds import built_dll, copy_fixture
from tests.support.client import connect
from tests.support.dotnet import dotnet_environment, dotnet_root, omnisharp_folder, reference_pack, run_dotnet
from tests.support.till import assert_gone


@pytest.fixture(scope="module")
def callee():
    return built_dll("Callee")


@pytest.fixture
def invoke(server, callee):
    def call(target, *args, **options):
        type_name, _, method = target.rpartition(".")
        return server.data(
            "invoke", **{"assembly": callee, "type": type_name, "method": method, "args": args} | options
        )

    return call


def returned(result):
    assert result["success"], result
    return result["returnValue"]


def details(result, error):
    assert (result["success"], result["error"]) == (False, error), result
    return result["errorDetails"]


def test_a_static_method_with_its_console_output(invoke):
    result = invoke("Callee.Text.FormatName", "Zoë 文😀", "Doe")
    assert returned(result) == "Doe, Zoë 文😀"
    assert (result["method"], result["returnType"]) == ("Callee.Text.FormatName", "string")
    assert result["stdout"].splitlines() == ["Formatted Zoë 文😀"]


@pytest.mark.parametrize(
    ("target", "args", "ctor_args", "expected"),
    [
        ("Calculator.Add", [5], [10], 15),
        ("Calculator.Add", [5, 6], [10], 21),
        ("Calculator.Twice", [], [10], 20),
        ("Calculator.Start", [], [10], 10),
        ("Calculator.ToString", [], [10], "Callee.Calculator"),
        ("Counter.Increment", [], [], 1),
        ("Box<string>.With", ["b"], ["a"], ["a", "b"]),
        ("Text.Larger<TimeSpan>", ["00:01:00", "00:00:05"], [], "00:01:00"),
        ("Text.Secret", [], [], "hidden"),
        ("Text.Next", ["monday"], [], "Tuesday"),
        ("Text.Describe", [5], [], "Int32"),
        ("Text.Describe", [None], [], "null"),
        ("Text.Join", [], [], ""),
        ("Text.Join", ["+", 1, 2], [], "1+2"),
        ("Text.Join", ["+", [1, 2]], [], "1+2"),
        ("Deferred.Value", [], [], 7),
        ("Deferred.Stream", [], [], [1, 2]),
        ("Unruly.ReadInput", [], [], None),
        ("Unruly.LeaveThread", [], [], None),
    ],
)
def test_kinds_of_call(invoke, target, args, ctor_args, expected):
    assert returned(invoke(target, *args, ctorArgs=ctor_args)) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1, "int"),
        (2**40, "long"),
        (1.5, "double"),
        ("1", "string"),
        (True, "bool"),
        ([1], "ints"),
        (["1"], "strings"),
        ({"customer": "a"}, "invoice"),
    ],
)
def test_values_pick_the_overload(invoke, value, expected):
    assert returned(invoke("Text.Kind", value)) == expected


def test_an_ambiguous_call_is_refused_until_parameter_types_settle_it(invoke):
    assert "parameterTypes" in details(invoke("Text.Kind", []), "Ambiguous call")["reason"]
    result = invoke("Text.Kind", [], parameterTypes="List<string>")
    assert (returned(result), result["signature"]) == ("strings", "string Kind(List<string> value)")


def test_an_async_method_with_an_object_argument_and_an_injected_logger(invoke):
    result = invoke("Billing.ChargeAsync", {"customer": "Zoë", "amounts": [10, 30]}, ctorArgs=[0.25])
    assert returned(result) == {"Customer": "Zoë", "Amounts": [50]}
    assert result["logs"] == [{"level": "Information", "category": "Callee.Billing", "message": "Charging Zoë"}]


def test_options_a_logger_factory_and_properties_with_no_public_setter(invoke):
    result = invoke("Configured.Read", ctorArgs=[{"retries": 2, "tags": ["a"]}])
    assert returned(result) == {"Retries": 2, "Tags": ["a"], "Doubled": 4}
    assert [(log["level"], log["category"], log.get("exception")) for log in result["logs"]] == [
        ("Debug", "made", None),
        ("Error", "Callee.Configured", "System.IO.IOException: Disk full"),
    ]


def test_a_task_with_no_result_is_awaited(invoke):
    result = invoke("Deferred.Plain")
    assert (returned(result), result["stdout"]) == (None, "done")


def test_out_and_ref_parameters_come_back(invoke):
    assert invoke("Text.TrySplit", "a b", 4)["outArgs"] == {"head": "a", "calls": 5}


def test_values_that_a_serializer_would_refuse_or_round(invoke):
    assert returned(invoke("Node.Make")) == {
        "Self": "<cycle: Node>",
        "Faulty": "<threw NotSupportedException: No.>",
        "Pair": [1, "a"],
        "Map": {"1": "NaN", "2": 0.5},
        "Scalars": [
            str(2**63 - 1),
            "0.1234567890123456789",
            "c",
            "2020-01-02T00:00:00.0000000",
            "00:01:00",
            "System.Int32",
            "1",
        ],
    }


def test_large_results_are_cut_and_say_so(invoke):
    endless = invoke("Deferred.Endless")
    assert (returned(endless), endless["truncated"]) == (list(range(200)), ["returnValue"])
    flood = invoke("Unruly.Flood")
    assert flood["truncated"] == ["returnValue", "logs", "stdout", "stderr"]
    assert flood["stdout"].endswith("end")


def test_a_throw_with_its_inner_exception_and_only_the_user_s_frames(invoke):
    failure = details(invoke("Calculator.Divide", 0, ctorArgs=[1]), "Method threw")
    assert failure["reason"] == "System.InvalidOperationException: Cannot share among nobody."
    [frame] = failure["exception"]["stackTrace"]
    assert "Callee.Calculator.Divide" in frame
    assert "Callee.cs:line" in frame
    assert [each["type"] for each in failure["innerExceptions"]] == ["System.DivideByZeroException"]


@pytest.mark.parametrize(
    ("target", "args", "ctor_args", "error", "reason"),
    [
        ("Calculator.Add", [1], [-1], "Constructor threw", "Negative start."),
        ("Deferred.Forgotten", [], [], "Method threw", "Late."),
        ("Deferred.Broken", [], [], "Method threw", "Second item."),
        ("Calculator.Add", ["x"], [1], "Arguments do not fit", "args for 'value'"),
        ("Calculator.Add", [None], [1], "Arguments do not fit", "args for 'value'"),
        ("Text.Next", ["Funday"], [], "Arguments do not fit", "Sunday, Monday"),
        ("Billing.ChargeAsync", [{"custmer": "a"}], [0], "Arguments do not fit", "custmer"),
        ("Configured.Read", [], [{"doubled": 1}], "Arguments do not fit", "Doubled is computed"),
        ("Text.Larger<Invoice>", [1, 2], [], "Type arguments do not fit", "constraint"),
        ("Unruly.Exit", [], [], "Process exited", "code 3"),
        ("Unruly.Overflow", [0], [], "Process exited", "stderr"),
    ],
)
def test_failures_while_running(invoke, target, args, ctor_args, error, reason):
    assert reason in details(invoke(target, *args, ctorArgs=ctor_args), error)["reason"]


def test_the_time_limit_ends_the_process_and_keeps_what_it_said(invoke, tmp_path):
    pid_file = tmp_path / "pid"
    for limit in (1_000, 5_000, 30_000):  # A loaded machine may need longer to get that far.
        result = invoke("Unruly.Hang", pid_file, timeoutMs=limit)
        assert f"{limit} ms" in details(result, "Timed out")["reason"]
        if pid_file.exists():
            break
    assert (result["stdout"], result["logs"][0]["message"]) == ("before", "Hanging")
    assert not psutil.pid_exists(int(pid_file.read_text()))


def test_the_working_folder(invoke, server, callee, tmp_path):
    assert list(map(Path, returned(invoke("Unruly.Folders")))) == [callee.parent, callee.parent]
    assert list(map(Path, returned(invoke("Unruly.Folders", cwd=tmp_path)))) == [tmp_path, callee.parent]
    server.error("invoke", "InvalidArgument", assembly=callee, type="Unruly", method="Folders", cwd=tmp_path / "no")


def test_a_method_of_the_framework(invoke):
    assert returned(invoke("System.Math.Max", 2, 3.5, assembly="System.Runtime")) == 3.5
    assert returned(invoke("System.Uri.Host", assembly="System.Runtime", ctorArgs=["app://host/"])) == "host"
    assert returned(invoke("Enumerable.Sum", [1, 2.5], assembly="System.Linq")) == 3.5


def test_a_real_library_with_its_own_json_types(invoke):
    library = omnisharp_folder() / "Newtonsoft.Json.dll"
    assert returned(invoke("JObject.Parse", '{"a": [1, "b"]}', assembly=library)) == {"a": [1, "b"]}


def test_a_method_that_is_running_ends_with_the_server(callee, tmp_path):
    pid_file = tmp_path / "pid"
    arguments = {"assembly": str(callee), "type": "Unruly", "method": "Hang", "args": [str(pid_file)]}
    with connect() as session:
        call = session.portal.start_task_soon(session.client.call_tool, "invoke", arguments | {"timeoutMs": 600_000})
        while not pid_file.exists():
            assert not wait([call], timeout=0.05).done
        host = psutil.Process(int(pid_file.read_text()))
        host.parent().terminate()
        assert_gone([host])


@pytest.fixture(scope="module")
def without_dotnet(isolated_environment, tmp_path_factory):
    with connect(env={"CLRSCOPE_DOTNET_ROOT": tmp_path_factory.mktemp("no-dotnet")}) as session:
        yield session


def test_a_wrong_name_lists_the_real_methods_before_anything_starts(without_dotnet, callee):
    result = without_dotnet.data("invoke", assembly=callee, type="Calculator", method="Divid")
    failure = details(result, "Method not found")
    assert failure["methods"][0] == {
        "name": "Divide",
        "params": ["int divisor"],
        "returnType": "int",
        "isStatic": False,
    }
    assert [each["params"] for each in failure["constructors"]] == [["int start"]]
    without_dotnet.error("invoke", "DotnetNotFound", assembly=callee, type="Text", method="Secret")


@pytest.mark.parametrize(
    ("type_name", "method", "options", "error", "listed"),
    [
        ("Calculator", "Add", {}, "No matching overload", [["int value"], ["int first", "int second"]]),
        ("Calculator", "Add", {"args": [1]}, "No matching constructor", [["int start"]]),
        ("Text", "Secret", {"ctorArgs": [1]}, "No matching overload", [[]]),
        ("Text", "Larger", {"args": [1, 2]}, "No matching overload", [["T left", "T right"]]),
        ("Text", "Larger<Nothing>", {"args": [1, 2]}, "Type arguments do not fit", []),
        ("Box", "With", {"args": [1]}, "Type arguments are needed", []),
        ("Accumulator", "Twice", {}, "Cannot create an instance", []),
    ],
)
def test_calls_that_metadata_rules_out(without_dotnet, callee, type_name, method, options, error, listed):
    failure = details(without_dotnet.data("invoke", assembly=callee, type=type_name, method=method, **options), error)
    assert [each["params"] for each in failure.get("methods") or failure.get("constructors", [])] == listed


def test_what_cannot_be_run(invoke, server, callee):
    assert "span" in details(invoke("Text.Length", "a"), "No matching overload")["reason"]
    server.error("invoke", "TypeNotFound", assembly=callee, type="Calculater", method="Add")
    server.error(
        "invoke", "InvalidAssembly", assembly=reference_pack() / "System.Runtime.dll", type="Math", method="Abs"
    )


def test_sdk_8_builds_the_host_once_and_runs_it(tmp_path, callee):
    assembly = built_dll("Callee", major=8)
    cache = tmp_path / "cache, with a comma"
    with connect(env={**dotnet_environment(8), "CLRSCOPE_CACHE_DIR": cache}) as session:
        assert returned(session.data("invoke", assembly=assembly, type="Unruly", method="RuntimeMajor")) == 8
        [host] = cache.rglob("*.dll")
        built = host.stat().st_mtime_ns
        arguments = {"type": "Billing", "method": "ChargeAsync", "args": [{"amounts": [4]}], "ctorArgs": [1]}
        result = session.data("invoke", assembly=assembly, **arguments)
        assert (returned(result)["Amounts"], len(result["logs"])) == ([8], 1)
        assert host.stat().st_mtime_ns == built
        if not any(dotnet_root(8).glob("shared/Microsoft.NETCore.App/10.*")):
            assert "runtime 10" in session.error("invoke", "DotnetNotFound", assembly=callee, **arguments)["message"]


def test_a_class_library_finds_its_package_in_the_nuget_cache(invoke, tmp_path):
    folder = copy_fixture("CalleePackages", tmp_path)
    run_dotnet("pack", "Greeter", "-o", tmp_path / "feed", "--disable-build-servers", cwd=folder)
    restore = ("--source", tmp_path / "feed", f"-p:RestorePackagesPath={tmp_path / 'packages'}")
    run_dotnet("build", "User", *restore, "--disable-build-servers", cwd=folder)
    output = folder / "User/bin/Debug/net10.0"
    assert not (output / "Greeter.dll").exists()
    assert returned(invoke("User.Greet", "you", assembly=output / "User.dll")) == "Hello, you"

    alone = Path(shutil.copy(output / "User.dll", tmp_path))
    assert "Greeter" in details(invoke("User.Greet", "you", assembly=alone), "Method threw")["reason"]
    shutil.copy(next(tmp_path.glob("packages/**/Greeter.dll")), tmp_path)
    assert returned(invoke("User.Greet", "you", assembly=alone)) == "Hello, you"
