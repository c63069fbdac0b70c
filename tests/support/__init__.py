"""Helpers that tests share. Fixtures are in tests/conftest.py."""

import os

# No test, benchmark or server that one starts may ask GitHub for netcoredbg.
os.environ["CLRSCOPE_NETCOREDBG_MIRROR"] = "off"
