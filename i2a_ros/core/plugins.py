"""Loading a class that the settings name as `module:Class`."""

from __future__ import annotations

import pkgutil
from typing import Any

from i2a_ros.core.errors import BadInput


def load_plugin(spec: str) -> Any:
    module, _, name = (part.strip() for part in spec.partition(":"))
    if not module or not name:
        raise BadInput(f"A plug-in is named as module:Class, such as my_lab.vision:Model, not as {spec!r}.")
    try:
        found = pkgutil.resolve_name(f"{module}:{name}")
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise BadInput(
            f"Cannot load the plug-in {spec!r}: {type(error).__name__}: {error}. "
            "Check the name, and that its module is installed or on PYTHONPATH."
        ) from error
    if not isinstance(found, type):
        raise BadInput(f"The plug-in {spec!r} is not a class.")
    return found
