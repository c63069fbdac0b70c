"""Why a process is hung, slow, leaking or dead, from its dumps and traces. Needs no debugger."""
