from pathlib import Path

pytest_plugins = [f"tests.plugins.{path.stem}" for path in sorted(Path(__file__).parent.glob("plugins/[a-z]*.py"))]


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite golden/ instead of comparing with it")
