"""Framework and version choices against NuGet's own libraries, which the SDK carries."""

# ruff: noqa: SIM905 - these lists read better as words

import random
from itertools import product

from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.monikers import nearest_framework
from clrscope.handlers.projects.version_ranges import best_version
from tests.support.builds import run_oracle

PROJECTS = """net20 net35 net40 net45 net452 net46 net461 net472 net48 netstandard1.0 netstandard1.3 netstandard2.0
    netstandard2.1 netcoreapp1.1 netcoreapp2.1 netcoreapp3.1 net5.0 net6.0 net8.0 net10.0 net8.0-windows7.0
    net8.0-windows10.0.19041 net8.0-android34.0 net8.0-ios17.0 uap10.0 uap10.0.16299 monoandroid90 xamarinios10
    .NETFramework,Version=v4.7.2 .NETCoreApp,Version=v8.0 .NETStandard2.0 NET8.0""".split()
FOLDERS = """net net20 net35 net40 net40-client net45 net462 net472 net481 netstandard1.0 netstandard1.1 netstandard1.3
    netstandard1.6 netstandard2.0 netstandard2.1 netcoreapp2.0 netcoreapp3.1 net5.0 net6.0 net8.0 net9.0 net10.0
    net5.0-windows7.0 net6.0-windows7.0 net8.0-windows7.0 net8.0-windows10.0.17763 net6.0-android31.0 net8.0-ios17.0
    monoandroid70 xamarinios10 uap10.0 sl5 portable-net45+win8+wp8+wpa81 portable-net40+sl5+win8+wp8""".split()
VERSIONS = """0.9.0 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-Beta 1.0.0-rc.2 1.0.0-rc.10 1.0.0 1.0.0.1
    1.2.0 1.2.5 1.10.0 2.0.0-preview.1 2.0.0 2.1.0+build 10.0.0""".split()
RANGES = """1.0 1.0.0-alpha [1.0] [1.2.0] (1.0,) [1.0,2.0) (1.2,2.0] (,1.2) [1.1,) * 1.* 1.2.* 1.0.0-* 1.0.0-rc.* *-*
    2.*-* [1.*,1.5) 3.0""".split()


def disagreements(kind, cases, answer):
    expected = run_oracle("NuGetRules", stdin=[[kind, wanted, *offered] for wanted, offered in cases])
    assert len(set(expected)) > 10
    pairs = zip(cases, expected, strict=True)
    return [(case, theirs, ours) for case, theirs in pairs if (ours := answer(*case)) != theirs]


def test_the_nearest_framework_is_nugets():
    pick = random.Random(5)
    cases = [(project, [folder]) for project, folder in product(PROJECTS, FOLDERS)]
    cases += [(project, pick.sample(FOLDERS, pick.randint(2, 8))) for project in PROJECTS for _ in range(60)]
    assert disagreements("nearest", cases, nearest_framework) == []


def test_the_best_version_is_nugets():
    pick = random.Random(5)
    cases = [(wanted, pick.sample(VERSIONS, pick.randint(1, 9))) for wanted in RANGES for _ in range(40)]
    assert disagreements("best", cases, best_version) == []


def test_version_order_is_nugets():
    shuffled = random.Random(5).sample(VERSIONS, len(VERSIONS))
    assert [sorted(shuffled, key=version_key)] == run_oracle("NuGetRules", stdin=[["order", "", *shuffled]])
