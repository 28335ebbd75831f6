"""The installed `cutfront` command. The wheel ships this file as `cutfront/__init__.py`."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent / "app"))
    from core.cli.main import main as run

    return run()
