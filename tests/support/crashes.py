"""Real traces, from running the Crashes fixture."""

import re
import shutil
from functools import cache

from tests.support.builds import built_dll, source_folder
from tests.support.dotnet import run_dotnet


@cache
def crash(scenario, configuration="Debug"):
    return run_to_its_crash(built_dll("Crashes", configuration), scenario)


def run_to_its_crash(dll, scenario):
    result = run_dotnet(dll, scenario, check=False)
    assert result.returncode != 0
    return result.stderr


def deployed_without_pdbs(folder, configuration="Release"):
    shutil.copytree(built_dll("Crashes", configuration).parent, folder, ignore=shutil.ignore_patterns("*.pdb"))
    return folder / "Crashes.dll"


@cache
def marked(marker):
    """The file's name, the number and the text of the line that ends with `// @marker`."""
    for name in ("Crashes", "Crashes.Library"):
        for path in source_folder(name).glob("*.cs"):
            for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
                if re.search(f"// @{marker}$", line):
                    return path.name, number, line.strip()
    raise KeyError(marker)
