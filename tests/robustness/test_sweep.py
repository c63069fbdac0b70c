import random

from tests.robustness.sweep import sweep
from tests.support.dotnet import dotnet_root


def test_a_sample_of_the_installation_gives_no_error():
    small = [path for path in sorted(dotnet_root().rglob("*.dll")) if path.stat().st_size < 400_000]
    result = sweep(random.Random(1).sample(small, 120))
    assert result.errors == []
    assert min(result.counts[what] for what in ("types", "method bodies", "doc comments")) > 300
