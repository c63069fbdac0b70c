"""Does what each empty answer and each miss says to do, as a model would, and expects to get further."""

import re

DOMAIN = "src/Market.Domain/bin/Debug/net10.0/Market.Domain.dll"
PLACE = {"typeName": "Checkout", "memberName": "Place"}
SCOPES = ("assemblyPath", "within", "additionalAssemblies")
DEAD_ENDS = [
    ("find_callers", {**PLACE, "assemblyPath": DOMAIN}),
    ("find_callers", {**PLACE, "assemblyPath": "Market.Domain"}),
    ("find_callers", {"typeName": "Clock", "memberName": "Coarse"}),
    ("find_callers", {"typeName": "Order", "memberName": "AlsoDead", "includeNonPublic": False}),
    ("find_callers", {"typeName": "Order", "memberName": "Ad"}),
    ("find_usages", {"symbol": "Checkout.Place", "within": DOMAIN}),
    ("find_usages", {"symbol": "Checkout.Place", "within": "Market.Domain"}),
    ("find_usages", {"symbol": "Order.Ad"}),
    ("find_usages", {"symbol": "Chekout.Place"}),
    ("find_usages", {"symbol": "Order.Add(long)"}),
    ("find_usages", {"symbol": "Program.Main"}),
    ("find_implementations_of", {"typeName": "IEquatable<Money>"}),
    ("find_implementations_of", {"typeName": "HttpMessageHandler"}),
    ("find_methods_returning", {"typeName": "Order"}),
    ("find_extension_methods_for", {"typeName": "IServiceCollection", "assemblyPath": "Market.Domain"}),
    ("find_references_to", {"typeName": "Audit"}),
    ("find_references_to", {"typeName": "Ordr"}),
    ("find_references_to", {"typeName": "Order.Add"}),
    ("search_strings", {"textContains": "saved 100"}),
    ("search_members", {"nameContains": "AlsoDead"}),
    ("search_members", {"nameContains": "Order.Archive"}),
    ("search_members", {"nameContains": "SqlStore", "assemblyPath": DOMAIN}),
    ("get_type_members", {"typeName": "Channel<T>"}),
    ("get_type_methods", {"typeName": "Leftover"}),
    ("get_type_fields", {"typeName": "Order", "nameContains": "never"}),
    ("get_type_methods", {"typeName": "IServiceCollection", "nameContains": "AddInfra"}),
    ("get_type_info", {"typeName": "Chekout"}),
    ("get_type_info", {"typeName": "Settings"}),
    ("get_type_info", {"typeName": "Program"}),
    ("find_endpoints", {"assemblyPath": "Market.Infra"}),
    ("find_service_registrations", {"assemblyPath": DOMAIN}),
    ("find_ef_entities", {"assemblyPath": "Market.Domain"}),
    ("find_handlers", {"assemblyPath": "Market.Infra"}),
    ("find_assembly_by_class_name", {"className": "Chekout"}),
    ("resolve_package_references", {}),
    ("describe_workspace", {"topic": "endpoints", "within": "Market.Infra"}),
    ("describe_workspace", {"topic": "tests", "contains": "Refund"}),
]


def without(arguments, *names):
    return {name: value for name, value in arguments.items() if name not in names}


def widened(tool, arguments, name, value):
    return tool, {**arguments, name: [value] if name == "additionalAssemblies" else value}


def first_word(tool, arguments, *_):
    return tool, {name: re.split("[ .]", text)[0] for name, text in arguments.items()}


# What each sentence of advice makes of the call, given its groups.
ADVICE = {
    r"For more, pass a solution, a repository or an output folder in (\w+)": lambda *call: widened(*call, "."),
    r"Name no scope to search every project": lambda tool, arguments: (tool, without(arguments, *SCOPES)),
    r"only if (\w+) names a package, as (\S+?),": widened,
    r"only if (\w+) names .*the framework, as (net[\d.]+\d)": widened,
    r"for that, ask (\S+\.dll)": lambda tool, arguments, dll: (
        tool,
        {**arguments, "within" if tool == "describe_workspace" else "assemblyPath": dll},
    ),
    r"Set (\w+)=true(?: and (\w+)=true)?": lambda tool, arguments, *names: (
        tool,
        arguments | dict.fromkeys(filter(None, names), True),
    ),
    r"(analysisDepth)=(il) also": widened,
    r"(find_references_to) also finds": lambda _, arguments, tool: (tool, arguments),
    r"(find_extension_methods_for) lists those": lambda _, arguments, tool: (tool, without(arguments, "nameContains")),
    r"(get_package_graph) lists": lambda _, arguments, tool: (tool, arguments),
    r"member of (\w+), (find_callers) lists": lambda _, arguments, owner, tool: (
        tool,
        {"typeName": owner, "memberName": arguments["typeName"].removeprefix(f"{owner}.")},
    ),
    r"Similar names: (\w+)": lambda tool, arguments, name: (tool, {**arguments, "typeName": name}),
    r"Try a shorter part|nameContains is one piece": first_word,
    r"Leave (contains) out": lambda tool, arguments, name: (tool, without(arguments, name)),
}
SOUNDS_LIKE_ADVICE = re.compile(
    r"^(Set|Pass|Try|Use|Run|Ask|Name|Call|Leave|Give)\b|[a-z]_[a-z]|\w=\w|\bask\b|\bpass\b"
)
MISSED_ARGUMENT = {"MemberNotFound": "memberName", "AssemblyNotFound": "className"}


def is_found(envelope):
    data = envelope.get("data", {})
    if envelope["kind"].startswith("answer."):
        return "lines" in data or "calls it" in data["note"]
    return bool(data.get("total", data.get("packages", data)))


def next_calls(tool, arguments, envelope):
    """By the advice that leads to each."""
    if envelope["kind"] == "error":
        offered = envelope["recommendedParams"]
        name = "symbol" if "symbol" in arguments else MISSED_ARGUMENT.get(envelope["code"], "typeName")
        if envelope["code"] == "OverloadNotFound":
            return {"overloads": (tool, {name: arguments[name].partition("(")[0]})}
        return {"candidates": (tool, {**arguments, name: offered["candidates"][0]})}
    calls = {}
    for sentence in re.split(r"(?<=\.) ", envelope["data"]["note"]):
        matches = {pattern: match for pattern in ADVICE if (match := re.search(pattern, sentence))}
        assert matches or not SOUNDS_LIKE_ADVICE.search(sentence), f"Nothing here follows: {sentence}"
        calls |= {pattern: ADVICE[pattern](tool, arguments, *match.groups()) for pattern, match in matches.items()}
    return calls


def test_all_advice_is_accepted_and_gets_further(market):
    tried, helped = set(), set()
    for tool, arguments in DEAD_ENDS:
        envelope = market.call(tool, **arguments)
        assert not is_found(envelope), (tool, arguments)
        calls, has_helped = next_calls(tool, arguments, envelope), False
        for advice, (next_tool, next_arguments) in calls.items():
            if has_helped and "framework" in advice:
                continue  # It takes a second each time.
            reply = market.call(next_tool, **next_arguments)
            assert reply.get("code") != "InvalidArgument", (next_tool, next_arguments, reply)
            tried.add(advice)
            if is_found(reply):
                helped.add(advice)
                has_helped = True
        assert has_helped, (tool, arguments, envelope)
    assert tried == helped == {*ADVICE, "candidates", "overloads"}
