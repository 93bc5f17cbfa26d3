"""Finding a checkout of VIMABench, and importing it without leaving a trace in it."""

from __future__ import annotations

import importlib
import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType

from i2a_ros.core.errors import BadInput

VARIABLE = "I2A_VIMA_PATH"
_HOW = (
    "Get it with `git clone https://github.com/vimalabs/VIMABench`, "
    f"and name that folder with --path, the setting vima.path or the variable {VARIABLE}."
)


def find_checkout(path: Path | None = None) -> Path:
    named = path or os.environ.get(VARIABLE)
    if not named:
        raise BadInput(f"No checkout of VIMABench is named. {_HOW}")
    folder = Path(named).expanduser().absolute()
    for root in (folder, folder.parent):
        if (root / "vima_bench" / "env" / "base.py").is_file() and (root == folder or folder.name == "vima_bench"):
            return root
    raise BadInput(f"{folder} is not a checkout of VIMABench: it has no vima_bench/env/base.py. {_HOW}")


def import_benchmark(checkout: Path) -> ModuleType:
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(checkout))
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):  # it and gym print notices
            return importlib.import_module("vima_bench")
    except ImportError as error:
        raise BadInput(
            f"VIMABench needs a library that is not installed ({error}). "
            "Install them all with `pip install -e '.[vima]'` in the folder of i2a_ros."
        ) from error
    finally:
        sys.path.remove(str(checkout))
        sys.dont_write_bytecode = writes
