"""Turns scripts into media, and keeps it right while people edit and engines come and go."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cueline.core.documents.editor import Editor as Editor
    from cueline.core.documents.ids import ROOT as ROOT
    from cueline.core.documents.items import Item as Item
    from cueline.core.documents.kinds import DocumentKind as DocumentKind
    from cueline.core.documents.kinds import Field as Field
    from cueline.core.documents.kinds import ItemKind as ItemKind
    from cueline.core.documents.kinds import Slot as Slot
    from cueline.core.renders.recipes import Offer as Offer
    from cueline.core.renders.recipes import Recipe as Recipe
    from cueline.core.renders.records import Address as Address
    from cueline.core.renders.takes import Take as Take
    from cueline.engines.base import Engine as Engine
    from cueline.engines.job import Job as Job
    from cueline.errors import CuelineError as CuelineError
    from cueline.plugins import Application as Application
    from cueline.workspace import Workspace as Workspace

# Loaded on first use, so that `cueline --help` and an engine's process start quickly.
_HOMES = {
    "ROOT": "core.documents.ids",
    "Address": "core.renders.records",
    "Application": "plugins",
    "CuelineError": "errors",
    "DocumentKind": "core.documents.kinds",
    "Editor": "core.documents.editor",
    "Engine": "engines.base",
    "Field": "core.documents.kinds",
    "Item": "core.documents.items",
    "ItemKind": "core.documents.kinds",
    "Job": "engines.job",
    "Offer": "core.renders.recipes",
    "Recipe": "core.renders.recipes",
    "Slot": "core.documents.kinds",
    "Take": "core.renders.takes",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cueline' has no attribute {name!r}")
    return getattr(import_module(f"cueline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
