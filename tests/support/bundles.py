"""Real single-file bundles."""

import sys
from pathlib import Path

from tests.support.builds import built_dll, run_oracle


def apphost():
    """The launcher that the SDK put beside one of our programs."""
    return built_dll("Bundle").with_suffix(".exe" if sys.platform == "win32" else "")


def shop_bundle(folder, mode):
    """`mode` is compress or store."""
    shop = built_dll("Shop")
    return Path(run_oracle("Bundle", apphost(), folder, mode, shop, shop.with_name("Shop.Core.dll"))[0])
