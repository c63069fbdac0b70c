"""Every spelling of a path, a type and a member, given to every tool whose spec takes one."""

import json
from pathlib import Path

import pytest

from tests.support.builds import WORKSPACE, built_dll
from tests.support.examples import build_fixtures_of, spec
from tests.support.golden import normalised
from tests.support.till import PATIENT

PATHS = {
    "absolute": str,
    "backslashes": lambda path: str(path).replace("/", "\\"),
    "quoted": lambda path: f' "{path}" ',
    "file URI": Path.as_uri,
    "dot segments": lambda path: f"{path.parent}/../{path.parent.name}/./{path.name}",
}
TYPES = (
    "Names.Store+Cart",
    "Names.Store.Cart",
    "Names.Store/Cart",
    "Store.Cart",
    "Cart",
    " cart ",
    "global::Names.Store.Cart",
    "T:Names.Store.Cart",
    "Names.Store+Cart, Names",
)
METHOD = (
    "Add(string, int)",
    "add(String,Int32)",
    "Add(string sku, int count)",
    "Cart.Add(string, int)",
    "Names.Store.Cart.Add(System.String, System.Int32)",
    "Names.Store+Cart::Add(string,int)",
    "global::Names.Store.Cart.Add(string, int)",
    "M:Names.Store.Cart.Add(System.String,System.Int32)",
)
CONSTRUCTOR = (
    ".ctor(int)",
    "#ctor(int)",
    "Cart.Cart(int)",
    "Cart..ctor(int)",
    "M:Names.Store.Cart.#ctor(System.Int32)",
)
GETTER = ("get_Total", "Total.get", "Cart.Total.get", "Cart.get_Total()", "Names.Store.Cart.total.get")
PROPERTY = ("Cart.Total", "cart.total", "Names.Store+Cart.Total", "Cart.Total.set", "P:Names.Store.Cart.Total")
MEMBERS = {"method": METHOD, "constructor": CONSTRUCTOR, "property": GETTER}

_TYPE_ARGUMENTS = ("typeName", "type", "className")
_MEMBER_ARGUMENTS = ("memberName", "methodName", "method")
_ECHOES = {"memberName", "methodName", "typeName", "searchTerm", "method", "symbol", "writesTo", "id", "durationMs"}
_NOT_APPLICABLE = {
    ("analyze_method", "property"),
    ("get_parameter_attributes", "property"),
    ("invoke", "constructor"),
}


def _arguments_of(tool):
    return spec().properties(spec().tools[tool].request)


def _taking(names):
    return [(tool, name) for tool in spec().tools for name in names if name in _arguments_of(tool)]


def _without_echoes(value):
    if isinstance(value, dict):
        return {key: _without_echoes(item) for key, item in value.items() if key not in _ECHOES}
    return [_without_echoes(item) for item in value] if isinstance(value, list) else value


def _assert_alike(ask, spellings):
    first, *others = spellings
    expected = _without_echoes(ask(first))
    assert {each: _without_echoes(ask(each)) for each in others} == dict.fromkeys(others, expected)
    return expected


def _call_on_cart(request, tool, kind="method"):
    """Asks about `Cart.Add(string, int)`, with these arguments changed."""
    dll = built_dll("Names")
    known = {
        **dict.fromkeys(("assemblyPath", "assembly"), dll),
        **dict.fromkeys(_TYPE_ARGUMENTS, TYPES[0]),
        **dict.fromkeys(_MEMBER_ARGUMENTS, METHOD[0]),
        "workingDirectory": dll.parent,
        "memberKind": kind,
        "parameterIndex": 0,
        "args": ["tea", 2] if kind == "method" else [],
    }
    session = request.getfixturevalue("decompiling_server" if "ilspy" in spec().tools[tool].requires else "server")
    return lambda **changed: session.data(
        tool, **{k: v for k, v in known.items() if k in _arguments_of(tool)} | changed
    )


@pytest.mark.parametrize(("tool", "argument"), _taking(_TYPE_ARGUMENTS))
def test_a_type(request, tool, argument):
    call = _call_on_cart(request, tool)
    _assert_alike(lambda text: call(**{argument: text}), TYPES)


@pytest.mark.parametrize(
    ("tool", "argument", "kind"),
    [
        (*each, kind)
        for each in _taking(_MEMBER_ARGUMENTS)
        for kind in MEMBERS
        if (each[0], kind) not in _NOT_APPLICABLE
    ],
)
def test_a_member(request, tool, argument, kind):
    call = _call_on_cart(request, tool, kind)
    answer = _assert_alike(lambda text: call(**{argument: text}), MEMBERS[kind])
    assert answer.get("success", True)
    assert "Add(string sku)" not in json.dumps(answer) or tool == "find_callers"


def _path_cases():
    for name, tool in spec().tools.items():
        example = next(each for each in tool.examples if not each.error)
        for argument, value in _arguments_of(name).items():
            is_path = any(each.rules.get("path") for each in value.walk())
            if is_path and argument in example.call.arguments and "netcoredbg" not in tool.requires:
                yield pytest.param(name, argument, example, id=f"{name}.{argument}")


@pytest.mark.parametrize(("tool", "argument", "example"), list(_path_cases()))
def test_a_path(request, tool, argument, example):
    build_fixtures_of(example)
    session = request.getfixturevalue(example.needs or "server")
    folder = next((Path(each) for each, name in session.placeholders.items() if name == "<projects>"), WORKSPACE)
    given = example.call.arguments[argument]

    def ask(spell):
        respelled = [spell(folder / each) if spell and (folder / each).exists() else each for each in _listed(given)]
        arguments = {**example.call.arguments, argument: respelled if isinstance(given, list) else respelled[0]}
        return normalised(session.data(tool, **arguments), session)

    _assert_alike(lambda name: ask(PATHS.get(name)), ["relative", *PATHS])


def _listed(value):
    return value if isinstance(value, list) else [value]


@pytest.fixture
def in_names(debugger):
    debugger.data("launch", program=built_dll("Names"), stopAtEntry=True, timeoutMs=PATIENT)

    def breakpoint_of(**target):
        state = debugger.data("set_breakpoint", **target)
        debugger.data("remove_breakpoint", id=state["id"])
        assert state["verified"], state
        return state

    return breakpoint_of


@pytest.mark.parametrize("kind", MEMBERS)
def test_a_member_in_a_breakpoint(in_names, kind):
    qualified = [each if "Cart" in each else f"Cart.{each}" for each in MEMBERS[kind]]
    assert "locations" not in _assert_alike(lambda text: in_names(symbol=text), qualified)


def test_a_type_in_a_breakpoint(in_names):
    names = [each.strip().removeprefix("T:") for each in TYPES if "," not in each]
    _assert_alike(lambda text: in_names(symbol=f"{text}.Add()"), names)
    _assert_alike(lambda text: in_names(writesTo=text), [*PROPERTY, *(f"{each}.Total" for each in names)])


def test_a_path_in_a_breakpoint(in_names):
    source = WORKSPACE / "Names" / "Cart.cs"
    _assert_alike(lambda name: in_names(file=PATHS[name](source), line=22), PATHS)


@pytest.mark.parametrize("spelling", PATHS)
def test_a_path_to_launch(debugger, spelling):
    dll, spell = built_dll("Names"), PATHS[spelling]
    assert debugger.data("launch", program=spell(dll), cwd=spell(dll.parent), timeoutMs=PATIENT)["output"] == "5"


@pytest.mark.parametrize("spelling", PATHS)
def test_a_path_to_launch_watch(server, spelling):
    """A file that is found, and is no project, shows the path without starting a watcher."""
    dll = built_dll("Names")
    error = server.error("launch_watch", "InvalidProgram", projectPath=PATHS[spelling](dll))
    assert error["message"] == f"{dll} is not a project."


def test_launch_looks_in_the_search_roots(netcoredbg, own_server):
    own_server.data("update_runtime_options", addSearchRoots=[built_dll("Names").parent])
    assert own_server.data("launch", program="Names.dll", timeoutMs=PATIENT)["output"] == "5"
