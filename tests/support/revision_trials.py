"""Scores the matcher on generated revisions, by itself and through real imports."""

from collections import Counter
from functools import cache

from cueline.apps.comic.importers import script as comic_script
from cueline.apps.storyboard.importers import fountain, shot_list
from cueline.formats.matcher import match
from cueline.formats.source import Source

from .revisions import SUFFIXES, baseline_of, changes_for, revised, score, script, truth

FORMS = tuple(SUFFIXES)
_READERS = {
    "screenplay": fountain.IMPORTER.read,
    "comic": comic_script.read,
    "shot list": lambda source: shot_list.read(source).draft,
}
_REVISIONS_OF_A_SCRIPT = 60


def parsed(source):
    file = Source(f"script.{SUFFIXES[source.form]}", "script", files=None)
    file.text = source.text()
    file.data = file.text.encode()
    return _READERS[source.form](file)


@cache
def _original(form, seed, scenes):
    source = script(form, seed, scenes)
    draft = parsed(source)
    baseline, entries = baseline_of(draft)
    return source, baseline, {entries[d]: known for d, known in truth(source, draft).items()}


def matcher_trial(number, scenes=130):
    form = FORMS[number % len(FORMS)]
    source, baseline, before = _original(form, number // _REVISIONS_OF_A_SCRIPT, scenes)
    later = revised(source, number, changes_for(number))
    draft = parsed(later)
    became = {entry: each for each, entry in match(draft, baseline).entries.items()}
    return score(before, truth(later, draft), became)


def import_trial(workspace, form, numbers, scenes=130):
    """One script, revised again and again, with a hand edit on every item that follows it."""
    path = workspace.folder / f"{form}-{numbers[0]}.{SUFFIXES[form]}"
    source, tally = script(form, numbers[0], scenes), Counter()
    path.write_text(source.text())
    workspace.import_file(path)
    for number in numbers:
        with workspace.edit(path.stem) as editor:
            before = _truth_of(source, editor.document.load_all())
            marks = {f"{number} {item.id}": item for item in before if "extra" in item.spec.fields}
            for mark, item in marks.items():
                editor.change(item, {"extra": {"mark": mark}})
        source = revised(source, number, changes_for(number))
        path.write_text(source.text())
        workspace.import_file(path)
        document = workspace.document(path.stem)
        after = _truth_of(source, document)
        became = {item: now for item in before if (now := document.stored(item.id)).alive}
        tally += score(before, after, became)
        shown = [*after, *(document.stored(each.id) for each in workspace.unplaced(path.stem))]
        tally["vanished"] += len(
            marks.keys() - {i.values.get("extra", {}).get("mark") for i in shown}
        )
    return tally


def _truth_of(source, document):
    return truth(source, document.root, lambda item: item.children(), lambda i: i["description"])
