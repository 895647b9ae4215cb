"""Orders a Storyboarder project as Storyboarder does: by the scene ids in its script.

A scene's folder keeps the number that it was made with, and stays when the scene is cut.
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from cueline.apps.storyboard.importers import final_draft, fountain
from cueline.errors import InvalidInput, suggest
from cueline.formats.source import Source

_READERS = {".fountain": fountain.read, ".fdx": final_draft.read}


def scene_numbers(source: Source, scene_files: Sequence[Path]) -> dict[Path, int]:
    """The files that the script still has, in its order. Empty if there is no script."""
    by_id = {path.parent.name.rpartition("-")[2]: path for path in reversed(scene_files)}
    orders = {}
    for script in _scripts(source):
        ids = _scene_ids(replace(source, location=str(script)), by_id)
        if order := {by_id[each]: at for at, each in enumerate(ids, 1) if each in by_id}:
            orders[script.name] = order
    if not orders:
        return {}
    (name, order), *others = orders.items()
    if any(list(other) != list(order) for _, other in others):
        raise InvalidInput(
            f"{' and '.join(orders)} give this project's scenes differently. "
            f"Choose one, as in --option script={name}."
        )
    cut = (path for path in scene_files if path not in order)
    source.notes += [f"{path.parent.name} was left out: {name} no longer has it." for path in cut]
    return order


def _scripts(source: Source) -> list[Path]:
    is_inside = (source.folder / "storyboard.settings").exists()
    folder = source.folder.parent if is_inside else source.folder
    found = {
        path.name: path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in _READERS and path.is_file() and not path.name.startswith(".")
    }
    if not (chosen := source.options.get("script")):
        return list(found.values())
    if chosen not in found:
        raise InvalidInput(f"This project has no script {chosen!r}. {suggest(chosen, found)}")
    return [found[chosen]]


def _scene_ids(script: Source, drawn: Container[str]) -> list[str]:
    """Storyboarder writes `#3-T5KRK#` after a heading. Failing that, the third scene is `G3`."""
    scenes = _READERS[script.path.suffix.lower()](script).children
    headed = (scene for scene in scenes if "heading" in scene.fields)
    ids = (scene.labels.get("number", "").rpartition("-")[2] for scene in headed)
    return [each if each in drawn else f"G{at}" for at, each in enumerate(ids, 1)]
