"""Days of radio on an injected clock, judged by what a listener would have heard."""

import hashlib
import re
from datetime import UTC, datetime
from random import Random

import sqlalchemy as sa
from support.radio import NAME, Radio, songs

from cueline.apps.station.air.timeline import Role
from cueline.apps.station.order.history import prune
from cueline.apps.station.tables import stations
from cueline.engines.faults import Failed, Lost, Rejected, Unavailable
from cueline.speech.prepare import spoken
from cueline.store.tables import all_tables
from cueline.testing.scripted import stand_in

DAY = 86400
TEMPLATES = {
    "link": ["That was {previous_title}. Now {next_title}.", "Now {next_title}, at {time}."]
}
RULES = [
    {"type": "link", "every_tracks": 2},
    {"type": "ident", "every_minutes": 45},
    {"type": "time", "at_minutes": [0]},
]
FAULTS = [Failed("out of memory"), Unavailable("reloading"), Lost("it died"), Rejected("refused")]


class Mischief:
    """Engines that fail, and people who meddle, at random."""

    def __init__(self, seed, library, voice, engine):
        self.random = Random(seed)
        self.requests = []
        self.said = {}
        self._library, self._engines = library, (voice, engine)
        voice.otherwise, engine.otherwise = self._speak, self._write

    def meddle(self, radio):
        random = self.random
        for engine in self._engines:
            engine.down = Unavailable("connection refused") if random.random() < 0.15 else None
        status = radio.status()
        near = [each["id"] for each in status["next"] if not each["cued"]][:4]
        match random.choice(["say", "say", "move", "move", "delete", "skip", "reload"]):
            case "say":
                urgency = random.choice(["interrupt", "next", "soon"])
                self.requests.append(radio.say(f"Message {len(self.requests)}.", urgency))
            case "move":
                with radio.edit() as editor:
                    editor.move(random.choice(near), before=random.choice(near))
            case "delete":
                with radio.edit() as editor:
                    editor.delete(
                        random.choice([each for each in near if each not in self.requests])
                    )
            case "skip":
                radio.skip(status["playing"]["id"])
            case "reload":
                radio.workspace.reload_engine("voice")

    def _speak(self, job):
        self._maybe_fail()
        audio = stand_in(job)
        self.said[hashlib.sha256(audio).hexdigest()] = job.params.get("text")
        return audio

    def _write(self, job):
        self._maybe_fail()
        line = job.params.get("prompt", "").rpartition("\n")[2]
        wrong = f"Now {self.random.choice(self._library).title}."
        return self.random.choice([f"Well. {line}", f"Well. {line}", wrong, "..."])

    def _maybe_fail(self):
        if self.random.random() < 0.2:
            raise self.random.choice(FAULTS)


def longest_silence(clips):
    longest, sound_until = 0, 0
    for clip in sorted(clips, key=lambda clip: clip.start):
        longest, sound_until = max(longest, clip.start - sound_until), max(sound_until, clip.end)
    return longest


def false_claims(heard, said):
    """Reads the words themselves, and trusts nothing that the station noted about them."""
    music = [each for each in heard if each.clip.role is Role.MUSIC]
    for each in (each for each in heard if each.clip.role is not Role.MUSIC):
        words = each.entry.words
        assert said[each.entry.audio.sha256] == spoken(words)
        before = [track.entry.song.title for track in music if track.at < each.at][-1:]
        after = [track.entry.song.title for track in music if track.at >= each.at][:1]
        for lead, actual in (("That was", before), ("Now", after)):
            if (named := re.findall(rf"{lead} (\w+ \w+)", words)) and actual and named != actual:
                yield words
        if time := re.search(r"\d+:\d\d [AP]M", words):
            stated = datetime.strptime(time[0], "%I:%M %p").replace(tzinfo=UTC).timestamp()
            if abs((each.at - stated + DAY / 2) % DAY - DAY / 2) > 60:
                yield words


def test_a_day_with_failing_engines_and_meddling_people(studio, clock, voice, engine):
    lengths = Random(2)
    library = songs(seconds=lambda: lengths.uniform(600, 1800))
    mischief = Mischief(3, library, voice, engine)
    fields = {"mode": "always", "breaks": RULES, "templates": TEMPLATES, "persona": "Be warm."}
    radio = Radio(studio, clock, library, **fields)
    end = clock.now + DAY
    while clock.now < end:
        radio.run(mischief.random.uniform(20, 1800), stride=900)
        if radio.status()["playing"]:
            mischief.meddle(radio)
    radio.run(3700, stride=900)

    assert radio.director.timeline.position > DAY
    assert longest_silence([each.clip for each in radio.heard]) <= 0.5
    assert list(false_claims(radio.heard, mischief.said)) == []
    log = radio.log()
    fates = [line for line in log if line.item in mischief.requests]
    assert sorted(line.item for line in fates) == sorted(mischief.requests)
    assert all(line.outcome == "aired" or line.reason for line in log)
    aired = {line.item for line in log if line.outcome == "aired"}
    assert aired <= {each.entry.id for each in radio.heard}
    # The day was eventful enough to prove something.
    assert {line.outcome for line in fates} > {"aired"}
    assert {line.type for line in log if line.item in aired} >= {"link", "ident", "time"}
    assert any(line.words.startswith("Well.") for line in log if line.item in aired)


def test_over_thirty_days_only_the_log_grows(studio, clock):
    library = songs(seconds=lambda: 900)
    radio = Radio(studio, clock, library, breaks=RULES, templates=TEMPLATES, linger_seconds=0)
    sizes = []
    for day in range(30):
        radio.listeners, dawn = 1, clock.now
        radio.say(f"Good morning, day {day}.", key=f"day {day}", cooldown=60)
        radio.run(1000, stride=900)
        with radio.edit() as editor:
            editor.delete(radio.upcoming("track")[-1]["id"])
        radio.listeners = 0
        rest(radio, dawn + DAY)
        prune(studio.store, NAME, grace_seconds=0)
        sizes.append(sizes_of(studio))

    assert sizes[-1].pop("station_log") > 2.5 * sizes[9].pop("station_log")
    for name, size in sizes[-1].items():
        assert size <= 1.5 * max(each[name] for each in sizes[:10]) + 2, name


def rest(radio, until):
    radio.run_until(lambda: not radio.director.on_air)
    radio.run(until - radio.clock.now, stride=DAY)


def sizes_of(workspace):
    """The core keeps the latest events up to a fixed number, which a month does not reach."""
    with workspace.read() as view:
        rows = {
            table.name: view.transaction.execute(
                sa.select(sa.func.count()).select_from(table)
            ).scalar()
            for table in all_tables()
            if table.name != "events"
        }
        memory = view.transaction.execute(stations.select()).one().memory
    files = len(list(workspace.store.files.listing()))
    return {**rows, "media files": files, "memory": len(str(memory))}
