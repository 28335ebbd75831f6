"""Where CutFront's own files and the user's studies are."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_data_path

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"


def home() -> Path:
    """The folder that holds the studies and the model cache."""
    return Path(os.environ.get("CUTFRONT_HOME") or user_data_path("CutFront", appauthor=False))


def scratch() -> Path:
    """A folder that lasts as long as this process. Under home, as /tmp may be kept in memory."""
    (parent := home() / "scratch").mkdir(parents=True, exist_ok=True)
    folder = tempfile.mkdtemp(dir=parent)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
