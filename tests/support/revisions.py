"""Seeded scripts and revisions of them, which know what became of every item.

A script is scenes of paragraphs, each action or speech, written out as a screenplay, a comic or
a shot list. A quarter of its speeches are stock phrases, and its headings repeat.

One revision never makes two changes that a reader would take for a third. Nothing is put where
something else was taken out, and a scene does not gain a short line that it has also lost.
"""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import accumulate, count, product

from cueline.apps.storyboard.breakdown.directions import pause_in
from cueline.formats.baseline import Entry
from cueline.formats.matcher import content_hashes

_COMMON = [
    "the",
    "a",
    "to",
    "and",
    "of",
    "you",
    "i",
    "it",
    "in",
    "is",
    "he",
    "she",
    "that",
    "on",
    "at",
    "his",
    "her",
    "with",
    "for",
    "not",
]
_RARE = ["".join(each) for each in product("bdfgklmnprst", "aeiou", "lmnrstv", ["a", "en", "or"])]
_WORDS = _COMMON + random.Random(0).sample(_RARE, len(_RARE))
_ZIPF = list(accumulate(1 / (rank + 2) for rank in range(len(_WORDS))))
_STOCK = ["Yes.", "No.", "What?", "Why?", "I know.", "Thank you.", "Come on.", "I don't know."]
_STOCK_ACTION = ["Silence.", "A beat.", "She nods.", "He looks away."]
_HEADINGS = [
    f"{where} - {when}"
    for where in ("INT. KITCHEN", "EXT. PIER", "INT. CAR", "INT. OFFICE", "EXT. ROAD", "INT. BAR")
    for when in ("DAY", "NIGHT")
]
_CAST = ["ADA", "BORIS", "CLEO", "DEV", "EDITH", "FINN", "GUS", "OLD HANNA"]
SUFFIXES = {"screenplay": "fountain", "comic": "txt", "shot list": "csv"}
CHANGES = ("reword", "insert", "cut", "move", "split", "merge", "rename", "renumber")
_ids = count()


@dataclass(frozen=True)
class Paragraph:
    speaker: str
    text: str
    id: int = field(default_factory=_ids.__next__)
    # The paragraph that was joined on to it.
    joined: int | None = None


@dataclass
class Scene:
    heading: str
    paragraphs: list[Paragraph]
    id: int = field(default_factory=_ids.__next__)


@dataclass
class Script:
    form: str
    scenes: list[Scene]
    first_number: int = 1

    def text(self):
        numbered = list(enumerate(self.scenes, self.first_number))
        return {"screenplay": _fountain, "comic": _comic, "shot list": _csv}[self.form](numbered)


def script(form, seed, scenes=130):
    chance = random.Random(seed)
    return Script(form, [_scene(chance) for _ in range(scenes)])


def revised(original, seed, changes):
    """`changes` are names from `CHANGES`, each made once."""
    scenes = [replace(scene, paragraphs=list(scene.paragraphs)) for scene in original.scenes]
    writer = _Writer(replace(original, scenes=scenes), random.Random(seed))
    for change in changes:
        getattr(writer, change)()
    return writer.script


def changes_for(number):
    """Each kind of change alone in turn, and then many at once, as often as all of those."""
    chance = random.Random(number)
    if number % 2:
        return chance.choices(CHANGES, weights=(8, 5, 5, 4, 2, 2, 0.3, 0.3), k=60)
    return [CHANGES[number // 2 % len(CHANGES)]] * chance.randint(1, 5)


def truth(source, root, children=lambda item: item.children, described=None):
    """For each item under `root`: what it is, and the paragraphs that are in it."""
    described = described or (lambda item: item.fields.get("description"))
    tops = [top for top in children(root) if top.kind in ("scene", "page")]
    found = {}
    for scene, top in zip(source.scenes, tops, strict=True):
        paragraphs, speech, part = iter(scene.paragraphs), None, 0
        found[top] = ("scene", scene.id), _ids_in(scene.paragraphs)
        for shot in children(top):
            held = [next(paragraphs) for _ in (described(shot) or "").splitlines()]
            parts = []
            for line in children(shot):
                # A long speech is in several lines, and may be in several shots.
                goes_on = (line.fields | getattr(line, "labels", {})).get("continued")
                speech, part = (speech, part + 1) if goes_on else (next(paragraphs), 0)
                parts.append(0 if held else part)
                held.append(speech)
                found[line] = ("line", speech.id, part), _ids_in([speech])
            # A beat is no shot of its own, so it does not say which shot this is.
            first = next((each for each in held if not pause_in(each.text)), held[0])
            found[shot] = ("shot", first.id, sum(parts)), _ids_in(held)
        assert next(paragraphs, None) is None
    return found


def score(before, after, became):
    """`became` has the new item for each old one that was matched.

    Work is on a wrong item if its own item survives as another, or if the two share no paragraph.
    A scene that was split or merged may follow either part, if half of one is in the other.
    """
    surviving = {identity for identity, _ in after.values()}
    tally = Counter()
    for old, (identity, paragraphs) in before.items():
        now, held = after.get(became.get(old), (None, None))
        tally["survivors"] += identity in surviving
        tally["kept"] += now == identity
        if now in (None, identity):
            continue
        if identity[0] == "scene":
            tally["wrong"] += 2 * len(paragraphs & held) < min(len(paragraphs), len(held))
        else:
            tally["wrong"] += identity in surviving or paragraphs.isdisjoint(held)
    return tally


def baseline_of(root):
    """What a first import remembers, and the entry of each draft."""
    hashes, entries = content_hashes(root), {root: Entry("", root.kind)}
    for parent in root.walk():
        for child in parent.children:
            name, place = f"i{len(entries):07d}", entries[parent].id
            entries[child] = Entry(
                name, child.kind, [place, name], child.fields, child.labels, {}, child.id
            )
            entries[child].contents = [hashes[child]]
    return {entry.id: entry for entry in entries.values()}, entries


def _ids_in(paragraphs):
    return {part for each in paragraphs for part in (each.id, each.joined) if part is not None}


def _sentence(chance, least=3, most=12):
    words = chance.choices(_WORDS, cum_weights=_ZIPF, k=chance.randint(least, most))
    return " ".join(words).capitalize() + "."


def _paragraph(chance, speaker):
    if chance.random() < (0.25 if speaker else 0.06):
        return Paragraph(speaker, chance.choice(_STOCK if speaker else _STOCK_ACTION))
    text = " ".join(_sentence(chance) for _ in range(chance.choice((1, 1, 2, 3))))
    if chance.random() < 0.3:
        text = f"{chance.choice(_CAST).title()} {text[0].lower()}{text[1:]}"
    return Paragraph(speaker, text)


def _scene(chance):
    present = [*chance.sample(_CAST, chance.randint(2, 3)), ""]
    speakers = ["", *chance.choices(present, k=chance.randint(2, 22))]
    return Scene(chance.choice(_HEADINGS), [_paragraph(chance, each) for each in speakers])


class _Writer:
    def __init__(self, source, chance):
        self.script, self._chance = source, chance
        self._scenes = source.scenes
        # The paragraphs and scenes beside which something was put in or taken out.
        self._disturbed = set()
        self._comings, self._goings = set(), set()
        self._names = {}

    def reword(self):
        scene, at = self._spot()
        old, chance = scene.paragraphs[at], self._chance
        if chance.random() < 0.1:
            scene.heading = f"INT. {_sentence(chance, 1, 2).upper()[:-1]} - DAY"
        elif (scene.id, old.text) not in self._comings and self._claim(
            scene.paragraphs, at - 1, at + 2
        ):
            self._goings.add((scene.id, old.text))
            words = old.text.split()
            for _ in range(1 + len(words) // 8):
                words[chance.randrange(len(words))] = chance.choice(_WORDS)
            afresh = chance.random() < 0.25
            text = _sentence(chance) if afresh else " ".join(words).rstrip(".") + "."
            scene.paragraphs[at] = replace(old, text=text)

    def insert(self):
        scene, at = self._spot()
        chance = self._chance
        if chance.random() < 0.2:
            if self._claim(self._scenes, (index := self._scenes.index(scene)) - 1, index + 1):
                self._scenes.insert(index, new := _scene(chance))
                new.paragraphs = [self._as_named(each) for each in new.paragraphs]
                self._disturbed |= {new.id, *(each.id for each in new.paragraphs)}
            return
        speakers = chance.choices([each.speaker for each in scene.paragraphs], k=3)
        new = [
            self._as_named(_paragraph(chance, each)) for each in speakers[: chance.randint(1, 3)]
        ]
        if self._may_gain(scene, new) and self._claim(scene.paragraphs, at - 1, at + 1):
            scene.paragraphs[at:at] = new
            self._disturbed.update(each.id for each in new)

    def cut(self):
        scene, at = self._spot()
        if self._chance.random() < 0.2:
            if self._claim(self._scenes, (index := self._scenes.index(scene)) - 1, index + 2):
                self._scenes.remove(scene)
        else:
            self._take_out(scene, at)

    def move(self):
        (scene, at), (other, there), chance = self._spot(), self._spot(), self._chance
        roll, scenes = chance.random(), self._scenes
        if roll < 0.03:
            half = len(scenes) // 2
            scenes[:] = scenes[half:] + scenes[:half]
        elif roll < 0.5:
            one, two = scenes.index(scene), scenes.index(other)
            scenes[one], scenes[two] = other, scene
        elif other is not scene and self._claim(other.paragraphs, there - 1, there + 1):
            if self._may_gain(other, scene.paragraphs[at : at + 3]):
                other.paragraphs[there:there] = self._take_out(scene, at)

    def split(self):
        scene, at = self._spot()
        old = scene.paragraphs[at]
        if ". " in old.text and self._chance.random() < 0.5:
            if self._claim(scene.paragraphs, at - 1, at + 2):
                first, _, rest = old.text.partition(". ")
                parts = [replace(old, text=f"{first}."), Paragraph(old.speaker, rest)]
                scene.paragraphs[at : at + 1] = parts
                self._disturbed.add(parts[1].id)
        elif at > 1 and self._claim(self._scenes, (i := self._scenes.index(scene)), i + 2):
            second = Scene(self._chance.choice(_HEADINGS), scene.paragraphs[at:])
            del scene.paragraphs[at:]
            self._scenes.insert(i + 1, second)
            self._disturbed |= {second.id, scene.paragraphs[-1].id, second.paragraphs[0].id}

    def merge(self):
        scene, at = self._spot()
        two, index = scene.paragraphs[at : at + 2], self._scenes.index(scene)
        if len(two) == 2 and two[0].speaker == two[1].speaker:
            if self._claim(scene.paragraphs, at - 1, at + 3):
                scene.paragraphs[at : at + 2] = [
                    replace(two[0], text=f"{two[0].text} {two[1].text}", joined=two[1].id)
                ]
        elif scene is not self._scenes[-1] and self._claim(self._scenes, index, index + 3):
            scene.paragraphs += self._scenes.pop(index + 1).paragraphs

    def rename(self):
        was = self._chance.choice(_CAST)
        if was not in self._names:
            self._names[was] = f"{self._chance.choice(_RARE)}ix".upper()
            for scene in self._scenes:
                scene.paragraphs = [self._as_named(each) for each in scene.paragraphs]

    def renumber(self):
        self.script.first_number += self._chance.randint(1, 9)

    def _as_named(self, paragraph):
        text = paragraph.text
        for was, now in self._names.items():
            text = text.replace(was.title(), now.title())
        speaker = self._names.get(paragraph.speaker, paragraph.speaker)
        return replace(paragraph, speaker=speaker, text=text)

    def _spot(self):
        scene = self._chance.choice(self._scenes)
        return scene, self._chance.randrange(len(scene.paragraphs))

    def _take_out(self, scene, at):
        taken = scene.paragraphs[at : at + self._chance.randint(1, 3)]
        texts, end = {(scene.id, each.text) for each in taken}, at + len(taken)
        if 2 * len(taken) >= len(scene.paragraphs) or texts & self._comings:
            return []
        if not self._claim(scene.paragraphs, at - 1, end + 1):
            return []
        self._goings |= texts
        del scene.paragraphs[at:end]
        return taken

    def _may_gain(self, scene, paragraphs):
        texts = {(scene.id, each.text) for each in paragraphs}
        self._comings |= texts
        return not texts & self._goings

    def _claim(self, among, start, end):
        ids = {each.id for each in among[max(start, 0) : end]}
        if ids & self._disturbed:
            return False
        self._disturbed |= ids
        return True


def _shots(scene):
    """A comic's panels and a list's rows: an action, and the speeches that follow it."""
    shots = []
    for each in scene.paragraphs:
        if not (shots and each.speaker):
            shots.append(["" if each.speaker else each.text])
        if each.speaker:
            shots[-1].append(f"{each.speaker}: {each.text}")
    return shots


def _fountain(scenes):
    blocks = []
    for number, scene in scenes:
        blocks.append(f"{scene.heading} #{number}#")
        blocks += [f"{each.speaker}\n{each.text}".strip() for each in scene.paragraphs]
    return "\n\n".join(blocks) + "\n"


def _comic(pages):
    blocks = []
    for number, page in pages:
        blocks.append(f"PAGE {number}")
        for index, (action, *balloons) in enumerate(_shots(page), 1):
            blocks += [f"PANEL {index}", action, *balloons]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _csv(scenes):
    written = io.StringIO()
    rows = csv.writer(written)
    rows.writerow(["Scene", "Slugline", "Shot", "Description", "Dialogue"])
    for number, scene in scenes:
        for index, (action, *lines) in enumerate(_shots(scene), 1):
            rows.writerow([number, scene.heading, index, action, "\n".join(lines)])
    return written.getvalue()
