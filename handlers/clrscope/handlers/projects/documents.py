"""Text, JSON and XML as editors save them. A malformed file gives an error with its name and line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException, sax

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import read_file
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.text import decode_text

_MAX_DOCUMENT_BYTES = 128 * 2**20
_XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_JSON_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_JSON_COMMENT = re.compile(_JSON_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_JSON_LAST_COMMA = re.compile(_JSON_STRING + r"|,(?=\s*+[\]}])")


def malformed(
    path: Path, line: int | None, problem: str, code: ErrorCode = ErrorCode.INVALID_PROJECT_FILE
) -> ToolError:
    place = f"{path}, line {line}" if line else str(path)
    return ToolError(code, f"{place}: {problem.rstrip('.')}.", details={"path": str(path), "line": line})


def read_text(path: Path, code: ErrorCode = ErrorCode.INVALID_PROJECT_FILE) -> str:
    """With LF line ends, whatever the encoding."""
    try:
        data = read_file(path, _MAX_DOCUMENT_BYTES)[0]
    except PermissionError:
        raise ToolError(ErrorCode.ACCESS_DENIED, f"{path} cannot be read: permission denied.") from None
    except (OSError, ValueError) as error:
        raise malformed(path, None, f"it cannot be read ({error})", code) from None
    return decode_text(data).replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path, code: ErrorCode = ErrorCode.INVALID_PROJECT_FILE) -> dict[str, Any]:
    """Comments and trailing commas are allowed, as in the .NET tools."""
    text = read_text(path, code)
    try:
        try:
            document = json.loads(text)
        except json.JSONDecodeError:
            document = json.loads(_JSON_LAST_COMMA.sub(_blanked, _JSON_COMMENT.sub(_blanked, text)))
    except json.JSONDecodeError as error:
        raise malformed(path, error.lineno, f"this is not valid JSON ({error.msg})", code) from None
    except (ValueError, RecursionError):
        raise malformed(path, None, "the JSON nests too deeply or holds a number that is too long", code) from None
    if not isinstance(document, dict):
        raise malformed(path, 1, "a JSON object was expected", code)
    return document


def _blanked(match: re.Match[str]) -> str:
    """Strings stay. Anything else leaves only its line breaks, so that line numbers hold."""
    return match[1] or " " + "\n" * match[0].count("\n")


def object_at(parent: Any, *keys: str) -> dict[str, Any]:
    """Empty if the keys do not lead to an object."""
    for key in keys:
        parent = parent.get(key) if isinstance(parent, dict) else None
    return parent if isinstance(parent, dict) else {}


def text_at(parent: Any, key: str) -> str | None:
    value = object_at(parent).get(key)
    return value if isinstance(value, str) else None


@dataclass
class Element:
    """Without XML namespaces. Names are looked up in any letter case."""

    name: str
    line: int
    attributes: dict[str, str]
    """Under lower-case names."""
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.name.lower()

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute.lower(), "").strip()

    def named(self, name: str) -> list["Element"]:
        return [child for child in self.children if child.kind == name.lower()]

    def descendants(self, name: str) -> Iterator["Element"]:
        for child in self.children:
            if child.kind == name.lower():
                yield child
            yield from child.descendants(name)


class _TreeBuilder(ContentHandler):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.open = [Element("", 0, {})]

    @property
    def line(self) -> int:
        return self._locator.getLineNumber() or 1  # type: ignore[attr-defined]

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        if len(self.open) > MAX_NESTING:
            raise malformed(self.path, self.line, f"elements nest more than {MAX_NESTING} deep")
        element = Element(name.rpartition(":")[2], self.line, {key.lower(): value for key, value in attrs.items()})
        self.open[-1].children.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:  # noqa: N802
        self.open.pop()

    def characters(self, content: str) -> None:
        self.open[-1].pieces.append(content)


def read_xml(path: Path, root: str) -> Element:
    """`root` is the name that the outermost element must have."""
    # The text is decoded already, so the declaration would name the wrong encoding.
    text = _XML_DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), read_text(path))
    builder = _TreeBuilder(path)
    try:
        sax.parseString(text.encode("utf-8", "replace"), builder)
    except SAXParseException as error:
        raise malformed(path, error.getLineNumber(), f"this is not valid XML ({error.getMessage()})") from None
    except DefusedXmlException:
        raise malformed(path, builder.line, "XML entities are declared, and those are never expanded") from None
    except (ValueError, LookupError):
        raise malformed(path, 1, "the XML declaration is not valid") from None
    element = builder.open[0].children[0]
    if element.kind != root.lower():
        raise malformed(path, element.line, f"the root element is <{element.name}>, not <{root}>")
    return element
