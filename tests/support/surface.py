"""The published surface as flat facts, and the rules for what breaks a client."""

from functools import cache

from codegen.model import BUILT_IN_TYPES
from tests.support.examples import spec

_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "default")


@cache
def current_surface():
    """Space-separated facts by `section name`."""
    surface = {f"error {code}": "" for code in spec().errors}
    for name, tool in spec().tools.items():
        surface[f"tool {name}"] = " ".join([f"group:{tool.group}", *(f"kind:{kind}" for kind in sorted({*tool.kinds}))])
        surface |= _arguments(name, spec().properties(tool.request))
        if tool.kinds:
            surface |= _payload(name, spec().payloads(tool), ())
    for name, groups in spec().server.profiles.items():
        surface[f"profile {name}"] = " ".join(groups)
    for name, prompt in spec().prompts.items():
        surface[f"prompt {name}"] = ""
        for key, variable in prompt.variables.items():
            surface[f"argument {name}.{key}"] = "string" if variable.optional else "string required"
    return surface | {f"resource {resource.uri_template}": "" for resource in spec().resources.values()}


def _arguments(path, properties):
    facts = {}
    for name, value in properties.items():
        words = [value.type if value.type in BUILT_IN_TYPES else "object", *["required"] * (not value.optional)]
        words += [f"={choice}" for choice in sorted(value.keywords.get("enum", ()))]
        words += [f"{key}:{value.keywords[key]}" for key in _BOUNDS if key in value.keywords]
        facts[f"argument {path}.{name}"] = " ".join(words)
        for inner in value.walk():
            if inner.type not in BUILT_IN_TYPES:
                facts |= _arguments(f"{path}.{name}", spec().properties(inner.type))
    return facts


def _payload(path, forms, enclosing):
    """`forms` are the shapes that the object at `path` may take."""
    facts = {}
    for name in {name: None for form in forms for name in form}:
        values = [form[name] for form in forms if name in form]
        is_always = len(values) == len(forms) and not any(value.optional for value in values)
        facts |= _values(f"{path}.{name}", values, ["always"] * is_always, enclosing)
    return facts


def _values(path, values, words, enclosing):
    options = [option for value in values for option in value.options or [value]]
    types = {each.type if each.type in BUILT_IN_TYPES else "object" for each in options}
    types |= {"null" for value in values if value.nullable}
    facts = {f"payload {path}": " ".join([*words, *sorted(types)])}
    if elements := [each.element for each in options if each.element]:
        facts |= _values(f"{path}[]", elements, [], enclosing)
    shapes = [each.type for each in options if each.type not in (*BUILT_IN_TYPES, *enclosing)]
    return facts | _payload(path, [spec().properties(shape) for shape in shapes], (*enclosing, *shapes))


def breaks(old, new):
    found = [f"{key} was removed" for key in old if key not in new]
    for key, text in new.items():
        section, _, name = key.partition(" ")
        after, owner = set(text.split()), name.rpartition(".")[0]
        if key in old and _narrows(section, set(old[key].split()), after):
            found.append(f"{key} changed from '{old[key]}' to '{text}'")
        is_old_owner = any(f"{kind} {owner}" in old for kind in ("tool", "prompt", "argument"))
        if key not in old and section == "argument" and "required" in after and is_old_owner:
            found.append(f"{key} is new and required")
    return found


def _narrows(section, before, after):
    gone, added = before - after, after - before
    if section == "payload":
        return "always" in gone or bool(added - {"always"})
    if section != "argument":
        return bool(gone)
    had_choices, has_choices = (any(word.startswith("=") for word in words) for words in (before, after))
    lost = {
        word for word in gone if not word.startswith(("required", "min", "max")) and (has_choices or word[0] != "=")
    }
    demanded = {
        word for word in added if word.startswith(("required", "min", "max")) or (word[0] == "=" and not had_choices)
    }
    return bool(lost or demanded)
