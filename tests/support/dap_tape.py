"""Stands in for netcoredbg, to record a conversation with the real one or to replay it.

Run as `dap_tape.py SETTINGS`, where the JSON file has `runs` (a folder), `paths` (placeholders and what they stand
for) and either `adapter` (record) or `tape` (replay). A tape has one message per line, after a `{"run": n}` line for
each adapter process of the conversation.

A launched program's output and exit do not pass through the adapter. They are taken from the server's log and put on
the tape. In a replay, `tape_hook` keeps the program from running and makes it exit when the tape says so.
"""

import ast
import itertools
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

_KILLED = 137


def read_frame(stream):
    length = None
    while (line := stream.readline()).strip():
        length = int(line.partition(b":")[2])
    return None if length is None else stream.read(length)


def write_frame(stream, content):
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
    stream.flush()


def read_runs(text):
    runs = []
    for message in map(json.loads, text.splitlines()):
        if "run" in message:
            runs.append([])
        else:
            runs[-1].append(message)
    return runs


def _claim_run(folder):
    number = 0
    while True:
        try:
            return number, (folder / f"{number:03}.jsonl").open("x", encoding="utf-8", buffering=1)
        except FileExistsError:
            number += 1


def _deeds(server_log, process_id):
    """What the program did since the last call."""
    for line in server_log:
        if printed := re.search(rf"child {process_id} printed (.*)", line):
            text = ast.literal_eval(printed[1]).decode("utf-8", "surrogateescape")
            yield {"type": "event", "event": "output", "body": {"output": text}}
        elif (ended := re.search(rf"child {process_id} ended with ([0-9]+)", line)) and int(ended[1]) != _KILLED:
            yield {"type": "exit", "code": int(ended[1])}


def _record(settings, number, log):
    adapter = subprocess.Popen(
        [settings["adapter"], "--interpreter=vscode"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    lock, server_log, attached = threading.Lock(), Path(settings["log"]).open(encoding="utf-8"), {}  # noqa: SIM115
    log.write(json.dumps({"run": number}) + "\n")

    def keep(message):
        line = json.dumps(message, separators=(",", ":"))
        for placeholder, path in settings["paths"].items():
            line = line.replace(json.dumps(path)[1:-1], placeholder)
        with lock:
            log.write(line + "\n")

    def copy(source, target):
        while True:
            content = read_frame(source)
            for deed in _deeds(server_log, attached["processId"]) if attached and target is adapter.stdin else ():
                keep(deed)
            if content is None:
                return target.close()
            if target is not adapter.stdin and "rewrite" in settings:
                content = content.replace(*map(str.encode, settings["rewrite"]))
            keep(message := json.loads(content.decode("utf-8", "surrogateescape")))
            if message["type"] == "request" and message["command"] == "attach":
                attached.update(message["arguments"])
            write_frame(target, content)

    threading.Thread(target=copy, args=(sys.stdin.buffer, adapter.stdin), daemon=True).start()
    copy(adapter.stdout, sys.stdout.buffer)
    os._exit(0)


def _essence(request):
    """Without the id of a process that only exists now, and the folder of a helper, which is named for this machine."""
    arguments = json.dumps({**request["arguments"], "processId": None}, sort_keys=True)
    return request["command"], re.sub(r"hosts[/\\]+[0-9a-f]{16}", "hosts", arguments)


def _with_current_ids(line, ids):
    """A module's MVID depends on where it was built, and a recorded one would pass for a stale build."""
    module = json.loads(line).get("body", {}).get("module", {})
    if module.get("symbolStatus") == "Symbols loaded." and Path(module["path"]).is_file():
        from clrscope.handlers.metadata.opening import open_module

        ids[module["id"]] = str(open_module(Path(module["path"])).mvid)
    for recorded, current in ids.items():
        line = line.replace(recorded, current)
    return line


def _with_process_id(messages, current):
    """It is the main thread's id too."""
    recorded = next(each["arguments"]["processId"] for each in messages if each.get("command") == "attach")
    return json.loads(re.sub(rf'("(?:threadId|id)": ){recorded}\b', rf"\g<1>{current}", json.dumps(messages)))


def _replay(settings, number):
    text = Path(settings["tape"]).read_text(encoding="utf-8")
    for placeholder, path in settings["paths"].items():
        text = text.replace(placeholder, json.dumps(path)[1:-1])
    runs = read_runs(text)
    remaining = runs[number % len(runs)]
    numbers, ids = {}, {}
    while (content := read_frame(sys.stdin.buffer)) is not None:
        request = json.loads(content)
        if request["command"] == "attach":
            exit_file = Path(settings["runs"], f"{request['arguments']['processId']}.exit")
            exit_file.touch()
            remaining = _with_process_id(remaining, request["arguments"]["processId"])
        recorded = [index for index, each in enumerate(remaining) if each["type"] == "request"]
        index = next((index for index in recorded if _essence(remaining[index]) == _essence(request)), None)
        if index is None:
            refusal = "This request is not on the tape. Run pytest --record-debugger"
            answers = [{"type": "response", "request_seq": request["seq"], "success": False, "message": refusal}]
        else:
            numbers[remaining[index]["seq"]] = request["seq"]
            remaining = remaining[index + 1 :]
            answers = [
                {**each, "request_seq": numbers.get(each["request_seq"], 0)} if "request_seq" in each else each
                for each in itertools.takewhile(lambda each: each["type"] != "request", remaining)
            ]
        for answer in answers:
            if answer["type"] == "exit":
                exit_file.write_text(str(answer["code"]))
                continue
            line = _with_current_ids(json.dumps(answer, ensure_ascii=False), ids)
            write_frame(sys.stdout.buffer, line.encode("utf-8", "surrogateescape"))


def stand_in(folder, paths, **mode):
    """The variables for a server. `mode` is `adapter=` or `tape=`. Runs are written to `folder`/runs.

    To imitate another adapter, add `banner=` for its version and `rewrite=` with a text and its replacement.
    """
    runs, log, settings = folder / "runs", folder / "server.log", folder / "settings.json"
    runs.mkdir()
    settings.write_text(json.dumps({"runs": runs, "log": log, "paths": paths, **mode}, default=os.fspath))
    command = f'"{sys.executable}" -I "{__file__}" "{settings}"'
    script = folder / ("netcoredbg.cmd" if sys.platform == "win32" else "netcoredbg")
    script.write_text(f"@{command} %*\n" if sys.platform == "win32" else f'#!/bin/sh\nexec {command} "$@"\n')
    script.chmod(0o755)
    own = {"CLRSCOPE_LOG": log} if "adapter" in mode else {"DOTNET_STARTUP_HOOKS": _tape_hook(), "TAPE_FOLDER": runs}
    return {"CLRSCOPE_NETCOREDBG": script, **own}


def _tape_hook():
    from clrscope.handlers.base.monitor import Monitor
    from clrscope.handlers.toolchain.csharp import Compilation, compiled, require_sdk
    from clrscope.handlers.toolchain.processes import Programs

    hook = Compilation(
        "TapeHook", "library", Path(__file__).parent / "tape_hook", require_sdk() / "ref", ["netstandard"]
    )
    return compiled(hook, Programs(None), Monitor())


def recorded_text(folder):
    return "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("runs/*.jsonl")))


if __name__ == "__main__":
    chosen = json.loads(Path(sys.argv[1]).read_text())
    if "--version" in sys.argv:
        print(chosen.get("banner", "NET Core debugger 3.1.3-1"))
        sys.exit()
    run, file = _claim_run(Path(chosen["runs"]))
    _record(chosen, run, file) if "adapter" in chosen else _replay(chosen, run)
