"""Where a message comes from, as compact lines."""

import json
from collections.abc import Iterable

from clrscope.handlers.analysis.il.sites import Site, sites_of_members
from clrscope.handlers.analysis.messages.origins import NEARLY_AS_GOOD, Origin, origins_of, parameter_checks
from clrscope.handlers.analysis.messages.reach import is_public_api, public_callers
from clrscope.handlers.analysis.messages.texts import original_text
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.traces.methods import written_member, written_name
from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.compact import Entry, Section, clipped, line_entry
from clrscope.handlers.present.symbol_lines import origin, searched, simple_name
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.tools.questions.unbuilt_messages import WrittenMessage, unbuilt_messages
from clrscope.handlers.types.digests import OWN, Digests
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.scope import Scope

_MAX_FOLLOWED = 4
_FIRST_USES = 5
"""Of each text, before the rest of any."""
_MAX_TEXT_CHARS = 200
_USUAL_COUNT = 15


def message_sections(search: Search, scope: Scope, message: str, call: Call, notes: list[str]) -> list[Section]:
    origins = origins_of(search, scope, call.services.get(Digests), message)
    is_built = any(each.tier == OWN and each.is_whole for each in origins[:1])
    written = [] if is_built else unbuilt_messages(message, scope, call)
    found: list[Origin | WrittenMessage] = [*origins, *written]
    least = NEARLY_AS_GOOD * max((each.score for each in found), default=0)
    if found and not any(each.is_whole for each in found if each.score >= least):
        notes.append("Only a part of the message was found, so this may not be its source.")
    origins = [each for each in origins if each.score >= least]
    written = [each for each in written if each.score >= least]
    heading = "In code that is not built yet (a text search):"
    unbuilt = Section("text matches", [each.line for each in written], line_entry, heading, usual_count=_USUAL_COUNT)
    if written and not origins:
        return [unbuilt]
    return [unbuilt, *_built_sections(search, scope, message, origins, call, notes)]


def _built_sections(
    search: Search, scope: Scope, message: str, origins: list[Origin], call: Call, notes: list[str]
) -> list[Section]:
    checks = [] if origins and origins[0].tier == OWN else _distinct(parameter_checks(scope, message))
    naming = Section("checks", checks, lambda site: f"  {_site(site, call)}", "Your code names that parameter in:")
    is_default = origins and origins[0].sites and all(map(_gives_a_default_message, origins[0].sites))
    if checks and (is_default or not origins):
        return [naming]
    if not origins:
        notes.append(
            f"No resource or string in {searched(scope)} fits the message. It may come from the operating system, "
            "a server or a translation. Try its longest fixed part, or give the stack trace."
        )
        return []
    if is_default:
        thrown_type = origins[0].sites[0].method.declaring_type.name.path[-1]
        notes.append(f"Any {thrown_type} may have this message, so only its stack trace tells where it was thrown.")
        origins = origins[:1]
    used = [(each, _distinct(each.sites)) for each in origins if each.sites]
    thrown: list[tuple[Origin, Site | None]] = [(each, site) for each, sites in used for site in sites[:_FIRST_USES]]
    thrown += [(each, site) for each, sites in used for site in sites[_FIRST_USES:]]
    thrown = thrown or [(each, None) for each in origins]
    followed = origins[:_MAX_FOLLOWED] if origins[0].tier != OWN else origins
    sites = [site for each in followed for site in each.sites]
    walks = [public_callers(search, each.sites) for each in followed]
    above = [site for found, _ in walks for site in found]
    if not all(is_whole for _, is_whole in walks):
        notes.append("It is reached from more methods than were followed.")
    public = {each.user_method for each in (*sites, *above) if is_public_api(each.user_method)}
    in_libraries = [each for each in public if not is_own(each.assembly)]
    own = (each for each in scope.assemblies if is_own(each)) if in_libraries else ()
    yours = [site for assembly in own for site in sites_of_members(assembly, in_libraries)]

    callers = list({_name(site): site for site in reversed(above)}.values())
    callers.sort(key=above.index)

    def use(pair: tuple[Origin, Site | None]) -> Entry:
        unused = "no method: the runtime itself may throw it, or its key is computed"
        return Entry(f"  used in {_site(pair[1], call) if pair[1] else unused}", _heading(pair[0]))

    def calling(site: Site) -> str:
        called = site.member.definition
        is_creation = called and called.name == ".ctor"
        name = f"new {simple_name(called.declaring_type)}" if called and is_creation else site.member.name
        return f"  {_site(site, call)} calls {name}"

    return [
        naming,
        Section("uses", thrown, use, label=lambda pair: _name(pair[1]) if pair[1] else "", usual_count=_USUAL_COUNT),
        Section("of your calls", _distinct(yours), calling, "Your calls that can end there:", usual_count=_USUAL_COUNT),
        Section("callers", callers, lambda site: f"  {_site(site, call)}", "Reached from:", _name, _USUAL_COUNT),
    ]


def _gives_a_default_message(site: Site) -> bool:
    return site.method.name == ".ctor" and site.method.declaring_type.name.path[-1].endswith("Exception")


def _distinct(sites: Iterable[Site]) -> list[Site]:
    """Overloads without lines would read alike."""
    return list({(_name(site), site.point if is_own(site.assembly) else None): site for site in sites}.values())


def _heading(found: Origin) -> str:
    texts = (original_text(found.assembly.module, fit.text) for fit in found.fits)
    shown = " … ".join(json.dumps(clipped(text, _MAX_TEXT_CHARS), ensure_ascii=False) for text in texts)
    key = found.fits[0].text.key
    return f"{shown} // {f'resource {key} of' if key else 'in'} {origin(found.assembly)}"


def _name(site: Site) -> str:
    member = written_member(site.method)[0]
    return written_name(member).removeprefix(f"{owner_of(member).name.namespace}.")


def _site(site: Site, call: Call) -> str:
    point = site.point if is_own(site.assembly) else None
    return _name(site) + (f" {shown_path(point.document.path, call)}:{point.line}" if point else "")
