"""Helpers that tests share. Fixtures are in tests/conftest.py."""

import os

# No test, benchmark or server that one starts may ask GitHub for netcoredbg.
os.environ["CLRSCOPE_NETCOREDBG_MIRROR"] = "off"
# Nor any NuGet feed but one on loopback, whatever the user's nuget.config names.
os.environ["CLRSCOPE_FEED_HOSTS"] = "127.0.0.1"
