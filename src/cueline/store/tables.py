"""Every table in a workspace: the core's, and those of each `*_schema` module beside it."""

import pkgutil
from importlib import import_module
from pathlib import Path

from cueline.store.schema import metadata

for _module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if _module.name.endswith("_schema"):
        import_module(f"{__package__}.{_module.name}")

__all__ = ["metadata"]
