"""Controller actions and their attribute routes, by the rules of ASP.NET Core MVC."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.patterns.routes import Endpoint, Route
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.metadata.attributes import Argument
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.types.applied_attributes import AppliedAttribute, applied_attributes, attribute_types
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access, Entity
from clrscope.handlers.types.hierarchy import base_chain, supertypes
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.surface import signature_key

_MVC = "Microsoft.AspNetCore.Mvc"
_VERB_ATTRIBUTE = re.compile(r"Http(Get|Post|Put|Delete|Patch|Head|Options)Attribute")
_TOKEN = re.compile(r"\[\[|\]\]|\[([^\[\]]*)\]")
_CONTROLLER_MARKS = {"ControllerAttribute", "ApiControllerAttribute", "ControllerBase", "Controller"}

_CONVENTIONAL = Route(None, "It has no attribute route, so only a pattern given to MapControllerRoute can reach it.")


class _Selector(NamedTuple):
    """A route attribute, or a route with the HTTP methods that it answers."""

    route: Route | None
    http_methods: tuple[str, ...] | None = ()
    is_verb: bool = False
    is_silent: bool = False
    """Like a bare [HttpGet], it only restricts the routes of other attributes."""


def _mvc_names(entity: Entity) -> set[str]:
    """The simple names of the entity's MVC attributes."""
    return {each.name.path[-1] for each in attribute_types(entity) if each.name.namespace == _MVC}


def _lineage(definition: TypeDef) -> list[TypeDef]:
    return [definition, *(base.definition for base in base_chain(definition) if base.definition)]


def is_controller(definition: TypeDef) -> bool:
    """Whether MVC would take it for one, were it public and concrete."""
    if definition.kind is not TypeKind.CLASS or definition.is_static or definition.is_compiler_made:
        return False
    names = {name for each in _lineage(definition) for name in _mvc_names(each)}
    names |= {base.type.name.path[-1] for base in base_chain(definition) if base.type.name.namespace == _MVC}
    if names & {"NonControllerAttribute", "ViewComponent"}:
        return False
    uses_mvc = any(each.name.startswith(_MVC) for each in definition.module.references)
    return bool(names & _CONTROLLER_MARKS) or (uses_mvc and definition.name.full.lower().endswith("controller"))


def controller_endpoints(assembly: Assembly, search: Search) -> Iterator[Endpoint]:
    """Internal and nested controllers are included, though MVC passes over them."""
    if not _can_hold_controllers(assembly):
        return
    for definition in assembly.types:
        search.monitor.check()
        with search.surviving(assembly):
            if not (definition.is_abstract or definition.type_parameters) and is_controller(definition):
                yield from _endpoints_of(definition)


def _can_hold_controllers(assembly: Assembly) -> bool:
    """A controller whose base lies in another project may mention nothing of MVC itself."""
    heap = assembly.module.heaps.strings
    return _MVC.encode() in heap or b"Controller" in heap


def _endpoints_of(controller: TypeDef) -> Iterator[Endpoint]:
    lineage = _lineage(controller)
    prefixes = [each.route for each in _route_attributes(lineage) if each.route]
    name = controller.name.path[-1]
    for overrides in _actions(controller):
        action = overrides[0]
        tokens = {
            "controller": name[: -len("controller")] if name.lower().endswith("controller") else name,
            "action": _attribute_text(overrides, "ActionNameAttribute") or action.name.removesuffix("Async"),
            "area": _attribute_text([*overrides, *lineage], "AreaAttribute"),
        }
        for selector in _selectors(_route_attributes(overrides)):
            for route in _combined(prefixes, selector.route):
                yield Endpoint("controller", selector.http_methods, _with_tokens(route, tokens), action, controller)


def _actions(controller: TypeDef) -> Iterator[list[MethodDef]]:
    """Each action, followed by the methods that it overrides."""
    chains: list[list[MethodDef]] = []
    open_chains: dict[object, list[MethodDef]] = {}
    for named, owner in [(controller.signature, controller), *base_chain(controller)]:
        if owner is None or owner.name.full == "System.Object" or owner.name.namespace == _MVC:
            continue
        for method in owner.methods:
            if method.access is not Access.PUBLIC or method.is_static or method.flags & MethodFlags.SPECIAL_NAME:
                continue
            key = signature_key(method.with_type_arguments(named.arguments))
            chain = open_chains.pop(key, [])
            if not chain:
                chains.append(chain)
            chain.append(method)
            if method.is_override:
                open_chains[key] = chain
    return (chain for chain in chains if _is_action(chain, controller))


def _is_action(overrides: list[MethodDef], controller: TypeDef) -> bool:
    method = overrides[0]
    if method.type_parameters or any("NonActionAttribute" in _mvc_names(each) for each in overrides):
        return False
    if method.name == "Dispose" and not method.parameters:
        return all(each.type.name.full != "System.IDisposable" for each in supertypes(controller))
    # It still overrides something, so that lies in one of the framework's own bases.
    return not overrides[-1].is_override


def _attribute_text(owners: Sequence[Entity], name: str) -> str | None:
    attributes = (each for owner in owners for each in applied_attributes(owner))
    found = next((each for each in attributes if each.type.name.full == f"{_MVC}.{name}"), None)
    return next(iter(_texts(found.arguments.fixed)), None) if found else None


def _texts(arguments: Sequence[Argument]) -> list[str]:
    values = (
        each for argument in arguments for each in (argument.value if isinstance(argument.value, list) else [argument])
    )
    return [each.value for each in values if isinstance(each.value, str)]


def _route_attributes(owners: Sequence[Entity]) -> list[_Selector]:
    """Those of the nearest owner that has any: they replace inherited ones, and do not add to them."""
    for owner in owners:
        if found := list(filter(None, (_read_attribute(each, owner.assembly) for each in applied_attributes(owner)))):
            return found
    return []


def _read_attribute(attribute: AppliedAttribute, assembly: Assembly) -> _Selector | None:
    name, (fixed, named) = attribute.type.name, attribute.arguments
    if name.namespace != _MVC or attribute.problem:
        return _custom_attribute(attribute, assembly)
    verb = _VERB_ATTRIBUTE.fullmatch(name.path[-1])
    methods: tuple[str, ...]
    if verb or name.path[-1] == "RouteAttribute":
        templates, methods = _texts(fixed), (verb[1].upper(),) if verb else ()
    elif name.path[-1] == "AcceptVerbsAttribute":
        templates = _texts([named["Route"]] if "Route" in named else [])
        methods = tuple(each.upper() for each in _texts(fixed))
    else:
        return None
    is_silent = not templates and not {"Name", "Order"} & set(named)
    return _Selector(Route(templates[0]) if templates else None, methods, name.path[-1] != "RouteAttribute", is_silent)


def _custom_attribute(attribute: AppliedAttribute, assembly: Assembly) -> _Selector | None:
    definition = None if attribute.type.name.namespace.startswith("System") else assembly.resolve(attribute.type)
    above = (
        {each.type.name.path[-1] for each in supertypes(definition) if each.type.name.namespace.startswith(_MVC)}
        if definition
        else set()
    )
    is_verb = any(
        name in ("IActionHttpMethodProvider", "HttpMethodAttribute") or _VERB_ATTRIBUTE.match(name) for name in above
    )
    if not (is_verb or above & {"IRouteTemplateProvider", "RouteAttribute"}):
        return None
    route = Route(None, f"{attribute.type.name.path[-1]} works out its template at run time.")
    return _Selector(route, None if is_verb else (), is_verb)


def _selectors(attributes: list[_Selector]) -> list[_Selector]:
    """[HttpGet] with [Route("a")] is one endpoint; [HttpGet] with [HttpPost("a")] is two."""
    silent = tuple(dict.fromkeys(method for each in attributes if each.is_silent for method in each.http_methods or ()))
    found = [each if each.is_verb else _Selector(each.route, silent) for each in attributes if not each.is_silent]
    if all(each.is_verb for each in attributes) and (silent or not found):
        found.append(_Selector(None, silent))
    return found


def _combined(prefixes: list[Route], own: Route | None) -> list[Route]:
    if own and (own.problem or not prefixes or (own.text or "").startswith(("/", "~/"))):
        return [own]
    return [prefix.then(own) if own else prefix for prefix in prefixes] or [_CONVENTIONAL]


def _with_tokens(route: Route, tokens: dict[str, str | None]) -> Route:
    if route.text is None:
        return route
    for name in _TOKEN.findall(route.text):
        if name and tokens.get(name.lower()) is None:
            return Route(None, f"The value of [{name}] in its template is only known at run time.")
    text = _TOKEN.sub(lambda match: tokens.get((match[1] or "").lower()) or match[0][0], route.text)
    return Route(text.removeprefix("~/").removeprefix("/").removesuffix("/"), route.problem)
