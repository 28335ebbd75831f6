"""The entry point of `cutfront`. Each command loads only what it needs."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module

from core.cli.parser import build_parser
from core.errors import InputError
from core.places import ROOT

_MODULES = {"saw": "saw"} | dict.fromkeys(
    ["optimize", "suggest", "report", "export", "import"], "decide"
)


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if args.command in (None, "serve"):
            return _serve(args.port)
        module = import_module(f"core.cli.{_MODULES.get(args.command, 'commands')}")
        getattr(module, args.command.replace("import", "import_"))(args)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except (BrokenPipeError, KeyboardInterrupt):
        return 1
    return 0


def _serve(port: int | None) -> int:
    """Become `python -m streamlit run`, which reads the settings that lie beside app.py."""
    import runpy

    sys.argv = [
        "streamlit",
        "run",
        str(ROOT / "app.py"),
        *([f"--server.port={port}"] if port else []),
    ]
    runpy.run_module("streamlit", run_name="__main__")
    return 0
