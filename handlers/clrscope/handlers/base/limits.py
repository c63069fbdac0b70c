"""Limits on input and output, all far above real use. docs/limits.md lists them."""

from clrscope.handlers.base.settings import number_variable

MAX_FILE_BYTES = 512 * 2**20
MAX_DECOMPRESSED_BYTES = 256 * 2**20
MAX_NESTING = 64
"""Depth of a signature, of nested types, of a base-type chain, or of forwarders."""
MAX_ARGUMENT_CHARS = 1_000_000
MAX_RESPONSE_CHARS = max(int(number_variable("MAX_RESPONSE_CHARS", 50_000)), 10_000)
"""Claude Code moves results beyond the default to a file. Pages shrink to stay below this."""
