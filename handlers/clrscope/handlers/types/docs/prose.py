"""Turns the markup of a doc comment into readable text."""

import inspect
import re
import textwrap
from xml.etree.ElementTree import Element

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.types.csharp.type_text import KEYWORDS

# These stand for layout while white space is being folded. XML cannot hold them.
_BREAK, _KEPT_SPACE = "\1", "\2"
_BLOCKS = ("para", "p", "note", "ul", "ol", "div", "h1", "h2", "h3", "h4")


def prose(element: Element | None) -> str | None:
    if element is None:
        return None
    content = _content(element, 0)
    if element.tag == "example":  # Often code with no <code>, where a `//` comment ends with its line.
        content = re.sub("(?m)^ +", lambda indent: _KEPT_SPACE * len(indent[0]), inspect.cleandoc(content))
        content = content.replace("\n", _BREAK)
    folded = re.sub(r"\s+", " ", content)
    laid_out = re.sub(f" ?{_BREAK} ?", "\n", folded).replace(_KEPT_SPACE, " ")
    return re.sub(r"\n(?: *\n)+", "\n\n", laid_out).strip() or None


def cref_text(cref: str) -> str:
    """``M:Ns.List`1.Add(System.Int32)`` gives `List<T>.Add(int)`."""
    kind, target = (cref[0], cref[2:]) if cref[1:2] == ":" else ("!", cref)
    if kind in "!N":
        return target
    path, bracket, parameters = target.partition("~")[0].partition("(")
    if kind == "T":
        return _type_names(path)
    owner, _, member = path.rpartition(".")
    owner = _type_names(owner, keywords=False)
    name = owner if member == "#ctor" else f"{owner}.{_generic_names(member.rpartition('#')[2])}"
    return name + bracket + _type_names(parameters)


def _type_names(text: str, *, keywords: bool = True) -> str:
    def short(match: re.Match[str]) -> str:
        return KEYWORDS.get(match[0], match[1]) if keywords else match[1]

    text = re.sub(r"(?:[\w`]+\.)+(\w+)", short, text.replace("0:", ""))
    text = re.sub(r"(?<![\w`])``?([0-9]{1,3})", lambda match: "T" + (match[1] if match[1] != "0" else ""), text)
    return _generic_names(text).translate(str.maketrans("{}", "<>", "@")).replace(",", ", ").replace("[, ]", "[,]")


def _generic_names(text: str) -> str:
    def parameters(match: re.Match[str]) -> str:
        count = int(match[1])
        return "<T>" if count == 1 else f"<{','.join(f'T{number + 1}' for number in range(count))}>"

    return re.sub(r"``?([0-9]{1,2})", parameters, text)


def _content(element: Element, depth: int) -> str:
    if depth > MAX_NESTING:
        return "".join(element.itertext())
    return (element.text or "") + "".join(_markup(child, depth + 1) + (child.tail or "") for child in element)


def _markup(element: Element, depth: int) -> str:
    tag = element.tag
    if tag in ("code", "pre", "format"):
        return _preformatted(element)
    if tag == "list":
        return _list(element, depth)
    inner = _content(element, depth)
    if tag in ("see", "seealso", "a"):
        return _reference(element, inner.strip())
    if tag in ("paramref", "typeparamref"):
        return element.get("name", inner)
    if tag == "xref":
        return inner or element.get("uid", "").rstrip("*")
    if tag == "c":
        return f"`{inner.strip()}`"
    if tag in ("br", "li"):
        return _BREAK + (f"- {inner}" if tag == "li" else inner)
    return f"{_BREAK * 2}{inner}{_BREAK * 2}" if tag in _BLOCKS else inner


def _reference(element: Element, inner: str) -> str:
    if address := element.get("href"):
        return f"{inner} ({address})" if inner and inner != address else address
    return inner or element.get("langword") or cref_text(element.get("cref", ""))


def _preformatted(element: Element) -> str:
    code = textwrap.dedent("".join(element.itertext()).expandtabs(4)).strip("\n").rstrip()
    if element.tag != "format":
        if "\n" not in "".join(element.itertext()):
            return f"`{code.strip()}`" if code else ""
        code = f"```\n{code}\n```"
    return _BREAK * 2 + code.replace("\n", _BREAK).replace(" ", _KEPT_SPACE) + _BREAK * 2


def _list(element: Element, depth: int) -> str:
    lines = []
    for number, item in enumerate(element.findall("item"), 1):
        cells = [_content(cell, depth + 1).strip() for cell in item if cell.tag in ("term", "description")]
        bullet = f"{number}." if element.get("type") == "number" else "-"
        lines.append(f"{bullet} {': '.join(filter(None, cells)) or _content(item, depth + 1).strip()}")
    return _BREAK * 2 + _BREAK.join(lines) + _BREAK * 2
