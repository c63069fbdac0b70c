"""Runs a .NET program as `dotnet` would, but waits for the debugger before the main assembly is loaded.

Only then can a debugger switch off the optimisation of that assembly. The startup hook comes too late for that, and
some programs cannot have it. A script: `native_host.py FOLDER HOSTFXR DOTNET_ROOT APP.dll ARGS...`.
"""

import ctypes
import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

_IS_WINDOWS = sys.platform == "win32"
_Text = ctypes.c_wchar_p if _IS_WINDOWS else ctypes.c_char_p
_LOAD_ASSEMBLY_DELEGATE = 5
"""Asking hostfxr for any delegate starts the runtime."""
_HOOK_SWITCH = "System.StartupHookProvider.IsSupported"
_UTF8_CODE_PAGE = 65001
_POLL_SECONDS = 0.002


class _Parameters(ctypes.Structure):
    _fields_ = (("size", ctypes.c_size_t), ("host_path", _Text), ("dotnet_root", _Text))


def _native(text: str) -> Any:
    """What a `_Text` takes on this system."""
    return text if _IS_WINDOWS else os.fsencode(text)


def _hold(folder: str) -> None:
    """As StartupHook.cs does."""
    held = Path(folder, f"{os.getpid()}.held")
    held.touch()
    while held.exists():
        time.sleep(_POLL_SECONDS)


def _run(folder: str, library: str, root: str, *command: str) -> int:
    hostfxr, context, unused = ctypes.CDLL(library), ctypes.c_void_p(), ctypes.c_void_p()
    parameters = _Parameters(ctypes.sizeof(_Parameters), _native(str(Path(root, "dotnet"))), _native(root))
    arguments = (_Text * len(command))(*map(_native, command))
    status: int = hostfxr.hostfxr_initialize_for_dotnet_command_line(
        len(command), arguments, ctypes.byref(parameters), ctypes.byref(context)
    )
    if not status and Path(command[0]).parent != Path(root):  # A self-contained program may be trimmed of them.
        hostfxr.hostfxr_set_runtime_property_value(context, _native(_HOOK_SWITCH), _native("true"))
    status = status or hostfxr.hostfxr_get_runtime_delegate(context, _LOAD_ASSEMBLY_DELEGATE, ctypes.byref(unused))
    if status:
        return status  # hostfxr has printed why.
    _hold(folder)
    return int(hostfxr.hostfxr_run_app(context))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleOutputCP(_UTF8_CODE_PAGE)
    os._exit(_run(*sys.argv[1:]))
