"""Imports a text or Word file as a story, unless it is a script."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cueline.apps.storyboard.importers import fountain, word
from cueline.apps.storyboard.importers.screenplay import board
from cueline.apps.storyboard.prose.scenes import story_elements
from cueline.apps.storyboard.prose.story import Story, is_script, is_story, read_story
from cueline.errors import InvalidInput
from cueline.formats.drafts import SPEAKER, Draft
from cueline.formats.importing import Destination, DraftImporter
from cueline.formats.report import ImportReport
from cueline.formats.source import Source
from cueline.formats.word_files import word_paragraphs

# In the board's `extra`, so that its next draft is read in the same way.
_MARK = {"read as": "story"}


def word_text(source: Source) -> str:
    """Word's headings are marked as Markdown's."""
    paragraphs = source.read_once(word_paragraphs)
    marked = (
        "# " * p.style.startswith(("heading", "title")) + p.text for p in paragraphs if p.text
    )
    return "\n\n".join(marked)


def _is_word_script(source: Source) -> bool:
    """With no scene headings, its styles or indents may still show people who speak in turn."""
    if is_script(word_text(source)):
        return True
    drafts = list(word.read(replace(source, notes=[])).walk())
    cues = Counter(each.fields.get(SPEAKER) for each in drafts if each.kind == "line")
    # A chapter's title in capitals looks like a speaker, but only once.
    return sum(count for cue, count in cues.items() if cue and count > 1) > len(drafts) / 10


@dataclass(frozen=True)
class StoryImporter:
    script: DraftImporter
    text: Callable[[Source], str]
    is_script: Callable[[Source], bool]
    kind = "storyboard"
    recognises = None

    def run(self, store: Destination, source: Source) -> Sequence[ImportReport]:
        if story := self._story(store, source):
            return DraftImporter(self.kind, lambda _: _draft(story, source)).run(store, source)
        return self.script.run(store, source)

    def _story(self, store: Destination, source: Source) -> Story | None:
        asked = source.options.get("as")
        if asked not in (None, "story", "script"):
            raise InvalidInput(f"The option `as` is story or script, not {asked!r}.")
        if asked == "script" or (not asked and self.is_script(source)):
            return None
        story, was_one = read_story(self.text(source)), _was_a_story(store, source.name)
        if asked or was_one:
            return story
        if not is_story(story):
            return None
        if was_one is None:
            return story
        source.notes.append(
            "This reads like a story, but its board was cut as a script, and stays so. To give "
            "its speeches to their speakers, import it with --option as=story."
        )
        return None


TEXT_IMPORTER = StoryImporter(fountain.IMPORTER, lambda s: s.text, lambda s: is_script(s.text))
WORD_IMPORTER = StoryImporter(word.IMPORTER, word_text, _is_word_script)


def _was_a_story(store: Destination, name: str) -> bool | None:
    """None if there is no board yet."""
    with store.read() as view:
        document = view.find(name)
        if not (document and document.root.alive and document.children()):
            return None
        return _MARK.items() <= (document.root.values.get("extra") or {}).items()


def _draft(story: Story, source: Source) -> Draft:
    quotations = [each for paragraph in story.paragraphs for each in paragraph.quotations]
    unsure = sum(not each.speaker for each in quotations)
    left = (
        f" The narrator reads {unsure:,} of {len(quotations):,} speeches, whose speaker is unsure."
    )
    source.notes.append(f"This was read as a story.{left * bool(unsure)}")
    return board(story_elements(story), story.fields | {"extra": _MARK}, source.path.name)
