from clrscope.handlers.metadata.opening import open_module


def scope_of(files, folder):
    """Arguments that scan copies of `files`. Each copy gets its own id, since a scan skips a build that it has seen."""
    folder.mkdir()
    for number, path in enumerate(files):
        content = path.read_bytes().replace(open_module(path).mvid.bytes_le, number.to_bytes(16, "little"))
        (folder / (path.name if files.count(path) == 1 else f"Copy{number}.dll")).write_bytes(content)
    return {"assemblyPath": min(folder.iterdir()), "additionalAssemblies": [folder]}
