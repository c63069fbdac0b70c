"""The framework tools against the running application, against reflection, and against the fixture's source."""

import re
import shutil
from collections import Counter

import pytest

from clrscope.handlers.analysis.patterns.endpoints import EndpointFinder
from clrscope.handlers.analysis.patterns.fitting_tool import framework_tool_for
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.types.scope import Scope
from tests.support.builds import built_dll, run_oracle, source_folder
from tests.support.dotnet import omnisharp_folder, runtime_folder


@pytest.fixture(scope="module")
def running():
    return run_oracle("WebShop")[0]


@pytest.fixture(scope="module")
def app():
    dll = built_dll("WebShop")
    return {"assemblyPath": dll, "additionalAssemblies": [dll.parent]}


@pytest.fixture(scope="module", params=["Debug", "Release"])
def dll(request):
    """The Release build also has its Map calls replaced by generated code, as for Native AOT."""
    if request.param == "Debug":
        return built_dll("WebShop")
    path = built_dll("WebShop", "Release", EnableRequestDelegateGenerator="true")
    assert b"MapGet0" in path.read_bytes()
    return path


def results(server, tool, app, **arguments):
    return server.all_pages(tool, "results", **app, **arguments)


def as_reflection_spells(name):
    """Both spellings of a generic type lose their arity, and an open one its parameters."""
    return name and re.sub(r"`\d+|<T?>| ", "", name.replace("[", "<").replace("]", ">"))


def is_run_time_only(endpoint):
    return endpoint["route"].startswith("/run-time")


def test_endpoints_equal_those_of_the_running_application(server, running, dll):
    listed = results(server, "find_endpoints", {"assemblyPath": dll, "additionalAssemblies": [dll.parent]})
    known = [each for each in listed if each["route"] is not None and each["kind"] != "minimalApiGroup"]
    expected = [each for each in running["endpoints"] if not is_run_time_only(each)]
    assert len(expected) > 45
    assert Counter((each["kind"], each["route"], tuple(each["httpMethods"])) for each in known) == Counter(
        (each["kind"], each["route"], tuple(each["methods"])) for each in expected
    )
    unknown = Counter(each["handler"] for each in listed if each["route"] is None and each["handler"])
    assert unknown == {
        "WebShop.RunTimeOnly.Unknowable": sum(map(is_run_time_only, running["endpoints"])),
        "WebShop.HomeController.Conventional": 1,
    }
    assert all(each["routeNote"] for each in listed if each["route"] is None)


def test_each_endpoint_carries_the_method_that_the_application_runs(running, app):
    scope = Scope(app["assemblyPath"], app["additionalAssemblies"], open_module)
    finder = EndpointFinder(scope, Search(Monitor(), non_public=False))
    found = [each for assembly in scope.assemblies for each in finder.in_assembly(assembly)]
    assert {
        (each.route.whole, each.handler.token, each.handler.assembly.path.name)
        for each in found
        if each.handler and each.route.whole is not None
    } == {(each["route"], each["token"], each["module"]) for each in running["endpoints"] if not is_run_time_only(each)}


def test_a_route_with_an_unknown_prefix_keeps_its_end(server, app):
    library = app["assemblyPath"].with_name("WebShop.Modules.dll")
    [endpoint] = results(server, "find_endpoints", {"assemblyPath": library}, httpMethod="GET")
    assert (endpoint["route"], endpoint["routeEnd"]) == (None, "billing/invoices")
    assert "outside the scanned assemblies" in endpoint["routeNote"]


def test_groups_and_handlers_are_named_as_the_source_has_them(server, app):
    listed = results(server, "find_endpoints", app, routeContains="/API/v1/items", projection="full")
    by_route = {(each["kind"], each["route"]): each for each in listed}
    assert by_route["minimalApiGroup", "/api/v1/items"]["handler"] is None
    assert by_route["minimalApi", "/api/v1/items/{id:int}"]["handler"] == "Program.<Main>$ (lambda)"
    assert by_route["minimalApi", "/api/v1/items/{id}"]["handler"] == "Program.<Main>$ (local function Local)"
    listing = by_route["minimalApi", "/api/v1/items/"]
    assert (listing["handlerType"], listing["handlerMethod"]) == ("WebShop.Handlers", "List")
    assert listing["registeredIn"] == "Program.<Main>$"
    source = (source_folder("WebShop") / "Program.cs").read_text().split("\n")
    assert source[listing["line"] - 1] == 'items.MapGet("", Handlers.List);'


def test_endpoint_filters(server, app):
    deletes = results(server, "find_endpoints", app, httpMethod="delete", routeContains="/any")
    assert [each["handler"] for each in deletes] == ["WebShop.OrdersController.Any"]
    hidden = server.data("find_endpoints", **app, routeContains="hidden")
    assert hidden["results"] == []
    assert "includeNonPublic" in hidden["note"]
    assert "whose route is not known" in hidden["note"]
    [shown] = results(server, "find_endpoints", app, routeContains="hidden", includeNonPublic=True)
    assert shown["handler"] == "WebShop.HiddenController.Hidden"


def test_registrations_equal_the_service_collection(server, running, dll):
    target = {"assemblyPath": dll}
    listed = results(server, "find_service_registrations", target, projection="full")
    assert len(running["services"]) == 19
    assert [
        (
            each["lifetime"],
            as_reflection_spells(each["service"]),
            as_reflection_spells(each["implementation"]),
            each["registrationKind"],
            each.get("serviceKey"),
            each["isKeyed"],
        )
        for each in listed
    ] == [
        (
            each["lifetime"],
            as_reflection_spells(each["service"]),
            as_reflection_spells(each["implementation"]),
            each["kind"],
            each["key"],
            each["key"] is not None,
        )
        for each in running["services"]
    ]
    tried = [each["registrationMethod"] for each in listed if each["isTryAdd"]]
    assert tried == ["TryAddScoped", "TryAddKeyedTransient", "ServiceDescriptor.Singleton"]


def test_registration_filters(server, app):
    def find(**filters):
        listed = results(server, "find_service_registrations", app, **filters)
        return [(each["lifetime"], each["implementation"] or each["createdType"]) for each in listed]

    assert find(serviceType="IRepository<Order>") == [
        ("scoped", "WebShop.Repository<>"),
        ("transient", "WebShop.Repository<WebShop.Order>"),
    ]
    assert len(find(serviceType="irepository<>")) == 3
    assert find(serviceType="irepository<>", caseSensitive=True) == []
    assert find(serviceType="IClock", implementationType="FakeClock", lifetime="Transient") == [
        ("transient", "WebShop.FakeClock")
    ]
    server.error("find_service_registrations", "InvalidArgument", **app, lifetime="forever")


def test_entity_sets_are_own_and_inherited_with_their_type_arguments(server, app):
    def find(**filters):
        return [tuple(each.values()) for each in results(server, "find_ef_entities", app, **filters)]

    assert find(contextType="ShopContext") == [
        ("WebShop.ShopContext", "Orders", "WebShop.Order"),
        ("WebShop.ShopContext", "Users", "WebShop.Customer"),
    ]
    assert [each[0] for each in find(entityType="Order")] == ["WebShop.AuditedContext<TUser>", "WebShop.ShopContext"]
    assert find(entityType="Mailer") == []
    assert find(entityType="Mailer", includeNonPublic=True) == [("WebShop.ShopContext", "Outbox", "WebShop.Mailer")]


def test_every_kind_of_handler(server, app):
    listed = results(server, "find_handlers", app, includeNonPublic=True)
    assert {tuple(each.values()) for each in listed} == {
        ("request", "WebShop.GetOrderHandler", "WebShop.GetOrder", "WebShop.Order"),
        ("request", "WebShop.CancelHandler", "WebShop.Cancel", None),
        ("notification", "WebShop.CancelHandler", "WebShop.Shipped", None),
        ("behavior", "WebShop.Logging<TRequest, TResponse>", "TRequest", "TResponse"),
        ("stream", "WebShop.Feed", "WebShop.GetOrder", "WebShop.Order"),
    }
    hidden = server.data("find_handlers", **app, kind="stream")
    assert (hidden["results"], "includeNonPublic" in hidden["note"]) == ([], True)


def test_omnisharps_handlers_equal_reflections(server):
    folder = omnisharp_folder()
    scope = {"assemblyPath": folder / "OmniSharp.dll", "additionalAssemblies": [folder]}
    listed = results(server, "find_handlers", scope, includeNonPublic=True, projection="full", maxItems=500)
    reflected = [
        each for each in run_oracle("MediatorHandlers", folder) if re.search("Handler|IPipeline", each["name"])
    ]
    # In this MediatR, each IRequestHandler<T> is also an IRequestHandler<T, Unit>, and is listed as that.
    kinds = ("IRequestHandler`2", "INotificationHandler`1", "IPipelineBehavior`2")
    expected = {
        (each["file"], *map(as_reflection_spells, (each["handler"], *each["arguments"])))
        for each in reflected
        if each["name"] in kinds
    }
    assert len(expected) > 100
    found = {
        (
            re.split(r"[\\/]", each["assemblyPath"])[-1],
            *map(as_reflection_spells, filter(None, (each["handler"], each["message"], each["response"]))),
        )
        for each in listed
    }
    # Reflection writes all type arguments last, so those of nested generic types are compared without them.
    assert {tuple(map(_outermost, each)) for each in found} == {tuple(map(_outermost, each)) for each in expected}
    assert {each for each in found if "+" not in "".join(each)} == {
        each for each in expected if "+" not in "".join(each)
    }
    assert len(listed) == len(expected)


def _outermost(name):
    while (shorter := re.sub("<[^<>]*>", "", name)) != name:
        name = shorter
    return name


def test_a_damaged_body_is_named_and_the_scan_goes_on(server, app, tmp_path):
    copy = shutil.copytree(app["assemblyPath"].parent, tmp_path / "out") / "WebShop.dll"
    assembly = Scope(copy, [], open_module).primary
    method = next(each for each in assembly.own_type("WebShop.Search").methods if each.name == "Map")
    data = bytearray(copy.read_bytes())
    header = assembly.module.image.offset_of(method.body_rva)
    data[header + (1 if data[header] & 3 == 2 else 12)] = 0x26  # pop, on an empty stack
    copy.write_bytes(data)
    reply = server.data("find_endpoints", assemblyPath=copy, routeContains="/held")
    assert [each["route"] for each in reply["results"]] == ["/held"]
    assert "WebShop.Search.Map" in reply["unreadable"][0]["problem"]


@pytest.mark.parametrize("tool", ["find_endpoints", "find_service_registrations", "find_ef_entities", "find_handlers"])
def test_an_empty_answer_says_why(server, shop, tool):
    reply = server.data(tool, assemblyPath=shop)
    assert reply["results"] == []
    assert "additionalAssemblies" in reply["note"]


def test_the_tool_that_fits_a_type(app):
    assembly = Scope(app["assemblyPath"], [], open_module).primary
    expected = {
        "ShopContext": "find_ef_entities",
        "PlainController": "find_endpoints",
        "CustomersController": "find_endpoints",
        "GetOrderHandler": "find_handlers",
        "Clock": None,
    }
    assert {name: framework_tool_for(find_type(assembly, name, case_sensitive=True)) for name in expected} == expected
    add_shop = next(each for each in assembly.own_type("WebShop.Services").methods if each.name == "AddShop")
    assert framework_tool_for(add_shop.raw_signature.parameters[0].name) == "find_service_registrations"


def test_a_real_folder_gives_the_applications_registrations_and_not_the_containers(server):
    folder = omnisharp_folder()
    scope = {"assemblyPath": folder / "OmniSharp.Host.dll", "additionalAssemblies": [folder]}
    listed = results(server, "find_service_registrations", scope)
    assert ("singleton", "OmniSharp.IOmniSharpEnvironment") in {(each["lifetime"], each["service"]) for each in listed}
    assert not [each for each in listed if "ServiceCollectionServiceExtensions" in each["registeredIn"]]


def test_the_endpoints_of_a_real_library(server):
    identity = runtime_folder("Microsoft.AspNetCore.App") / "Microsoft.AspNetCore.Identity.dll"
    listed = results(server, "find_endpoints", {"assemblyPath": identity}, httpMethod="GET")
    assert [each["routeEnd"] for each in listed] == ["/confirmEmail", "/manage/info"]
    assert all(each["handler"].endswith("MapIdentityApi (lambda)") for each in listed)


def test_a_constructed_service_is_also_served_by_the_open_registration(server, app):
    def services(name):
        return {each["service"] for each in results(server, "find_service_registrations", app, serviceType=name)}

    assert services("IRepository<Order>") == {"WebShop.IRepository<>", "WebShop.IRepository<WebShop.Order>"}
    assert services("IRepository<Printer>") == {"WebShop.IRepository<>"}


def test_library_calls_that_register_services_are_named(server, app):
    host = server.data("find_service_registrations", assemblyPath=omnisharp_folder() / "OmniSharp.Host.dll")
    assert "is not listed: AddOptions, Configure." in host["note"]
    assert "note" not in server.data("find_service_registrations", assemblyPath=app["assemblyPath"])
