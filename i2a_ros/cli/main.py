"""The entry point: gathers the commands, and turns errors into messages and exit codes."""

from __future__ import annotations

import importlib
import pkgutil
import sys
from types import ModuleType

import typer

from i2a_ros.cli import commands, output, suites
from i2a_ros.core.errors import I2AError


def _group(package: ModuleType, summary: str) -> typer.Typer:
    group = typer.Typer(help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    group.callback()(lambda: None)
    for module in pkgutil.iter_modules(package.__path__):
        group.command(module.name)(importlib.import_module(f"{package.__name__}.{module.name}").command)
    return group


def main() -> None:
    app = _group(commands, "Tell a robot arm what to do, in words, pictures or clicks.")
    app.add_typer(_group(suites, "Measure the system on a benchmark suite."), name="bench")
    as_json = "--json" in sys.argv[1:] and "--help" not in sys.argv[1:]
    if as_json:
        output.reserve_stdout()
    try:
        sys.exit(app(standalone_mode=not as_json))
    except I2AError as error:
        output.refuse(str(error), as_json)
        sys.exit(1)
    except typer.TyperException as error:
        output.refuse(error.format_message(), as_json)
        sys.exit(2)
