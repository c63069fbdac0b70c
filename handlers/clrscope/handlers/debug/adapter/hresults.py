"""Words for the HRESULTs that netcoredbg gives as its only explanation."""

import re

_MEANINGS = {
    0x80004001: "netcoredbg does not implement this",
    0x80004002: "the value is not of a kind that allows this",
    0x80004005: "netcoredbg gave no reason",
    0x8000FFFF: "an evaluation could not be stopped, so the program's state is unreliable; restart it",
    0x80070002: "a file was not found",
    0x80070005: "access was denied",
    0x80070057: "netcoredbg did not accept the operands or arguments",
    0x80131301: "the program has ended",
    0x80131302: "the program is running",
    0x80131304: "the variable is not available here, probably because the code is optimised",
    0x80131313: "code cannot be run at the point where this thread is stopped",
    0x8013132E: "another debugger is attached",
    0x8013134F: "the value is no longer valid",
    0x80131505: "it timed out",
    0x8013153B: "it was cancelled",
    0x80131C08: "the runtime did not answer; another debugger may be attached, or one was killed while attached",
    0x80131C23: "code cannot be run while this thread is in native or optimised code",
}
_CODE = re.compile(r"(?:Failed command '\w+' : |error: )?0x(8[0-9a-fA-F]{7})\b")


def explained(message: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        return _MEANINGS.get(int(match[1], 16), f"the runtime's debugging interface failed (code {match[1]})")

    text = _CODE.sub(meaning, message).strip().removeprefix("error: ") or "netcoredbg gave no reason"
    return text if text.endswith(".") else f"{text}."
