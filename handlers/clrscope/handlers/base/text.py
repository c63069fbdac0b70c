"""Text files in whichever encoding an editor saved them."""

import codecs
import re

# UTF-32 first, because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8-sig"),
)
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["']([\w.-]{1,40})""")


def decode_text(data: bytes) -> str:
    """By the byte-order mark, else UTF-8, else what an XML file declares, else the usual Windows code page."""
    for marks, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(marks):
            return data.decode(encoding, "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    declared = _XML_ENCODING.match(data)
    # A file that an editor saved again may still declare the encoding that it had before.
    for encoding in ("utf-8", *([declared[1].decode()] if declared and b"utf" not in declared[1].lower() else [])):
        try:
            return data.decode(encoding)
        except (ValueError, LookupError):
            continue
    return data.decode("cp1252", "replace")
