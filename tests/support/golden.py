"""Compares with the files under golden/, after taking out what differs between machines and runs."""

import json
import re
from pathlib import Path

from tests.support.builds import WORKSPACE
from tests.support.dotnet import dotnet_root

ROOT = Path(__file__).parent.parent.parent
GOLDEN = ROOT / "golden"

# Tokens and handles depend on file times, and sizes on the length of paths.
_VOLATILE_KEYS = {"nextToken", "continuationToken", "handle", "estimatedTotalChars", "currentPageChars", "durationMs"}
_PATCH_VERSION = re.compile(r"^10\.0\.[0-9]+$|(?<=/)10\.0\.[0-9]+(?=/)")


def normalised(value, session):
    if isinstance(value, dict):
        volatile = _VOLATILE_KEYS | session.volatile_keys
        return {k: f"<{k}>" if k in volatile and v is not None else normalised(v, session) for k, v in value.items()}
    if isinstance(value, list):
        return [normalised(item, session) for item in value]
    if not isinstance(value, str):
        return value
    for text, placeholder in {**session.placeholders, WORKSPACE: "<workspace>", dotnet_root(): "<dotnet>"}.items():
        if str(text) in value:
            value = value.replace(str(text), placeholder).replace("\\", "/")
    return _PATCH_VERSION.sub("10.0.x", value)


def assert_golden(name, actual, config):
    path = GOLDEN / name
    if config.getoption("--update-golden"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(actual, indent=1, ensure_ascii=False) + "\n", encoding="utf-8", newline="\n")
    assert path.is_file(), f"golden/{name} is missing; run pytest with --update-golden and read the result"
    assert actual == json.loads(path.read_text(encoding="utf-8"))
