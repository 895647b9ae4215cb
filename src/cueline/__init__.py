"""Turns scripts into media, and keeps it right while people edit and engines come and go."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cueline.core.editor import Editor as Editor
    from cueline.core.ids import ROOT as ROOT
    from cueline.core.items import Item as Item
    from cueline.core.kinds import DocumentKind as DocumentKind
    from cueline.core.kinds import Field as Field
    from cueline.core.kinds import ItemKind as ItemKind
    from cueline.core.kinds import Slot as Slot
    from cueline.core.recipes import Offer as Offer
    from cueline.core.recipes import Recipe as Recipe
    from cueline.core.renders import Address as Address
    from cueline.core.takes import Take as Take
    from cueline.engines.base import Engine as Engine
    from cueline.engines.job import Job as Job
    from cueline.errors import CuelineError as CuelineError
    from cueline.workspace import Workspace as Workspace

# Loaded on first use, so that `cueline --help` and an engine's process start quickly.
_HOMES = {
    "ROOT": "core.ids",
    "Address": "core.renders",
    "CuelineError": "errors",
    "DocumentKind": "core.kinds",
    "Editor": "core.editor",
    "Engine": "engines.base",
    "Field": "core.kinds",
    "Item": "core.items",
    "ItemKind": "core.kinds",
    "Job": "engines.job",
    "Offer": "core.recipes",
    "Recipe": "core.recipes",
    "Slot": "core.kinds",
    "Take": "core.takes",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cueline' has no attribute {name!r}")
    return getattr(import_module(f"cueline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
