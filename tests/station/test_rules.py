"""The pure rules, as tables."""

from datetime import UTC
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

import pytest

from cueline.apps.station.air.audience import Audience
from cueline.apps.station.air.icecast import listeners_in
from cueline.apps.station.air.icy import INTERVAL, Titler, title_block
from cueline.apps.station.break_placement import Rule, before_track, clock_marks
from cueline.apps.station.break_words import (
    TEMPLATES,
    Facts,
    draft,
    still_stated,
    untrue,
)
from cueline.apps.station.order.lineup import LineupEntry, surroundings
from cueline.apps.station.order.model_words import unfaithful
from cueline.apps.station.order.presenter import place_for
from cueline.apps.station.order.rotation import rotate
from cueline.apps.station.song import Song
from cueline.config import Config
from cueline.errors import ConfigError

DUSK, TIDE, MOTH = (
    Song("1", "Blue Dusk", "Marram"),
    Song("2", "High Tide", "Nettle"),
    Song("3", "Moth Light", "Sorrel"),
)
NOON = 12 * 3600
HOUR = 1_800_000_000


def played(library, count):
    """As the planner does it: what has been chosen goes to the back."""
    order, waiting = [], list(library)
    while len(order) < count:
        chosen = list(rotate(waiting, order))
        order += chosen
        waiting = [song for song in waiting if song not in chosen] + chosen
    return order


def least_gap(values):
    places = {}
    for index, value in enumerate(values):
        places.setdefault(value, []).append(index)
    return min(b - a - 1 for each in places.values() for a, b in pairwise(each))


@pytest.mark.parametrize(
    ("count", "artists", "song_gap", "artist_gap"),
    [(1, 1, 0, 0), (2, 1, 1, 0), (6, 1, 3, 0), (6, 3, 3, 1), (40, 10, 20, 5), (200, 40, 50, 5)],
)
def test_separation_relaxes_with_the_library(count, artists, song_gap, artist_gap):
    library = [Song(str(n), f"Song {n}", f"Band {n * artists // count}") for n in range(count)]
    order = played(library, 4 * count + 2)
    assert set(order) == set(library)
    assert least_gap(order) >= song_gap
    assert least_gap(song.artist for song in order) >= artist_gap


def test_two_files_of_one_song_are_kept_apart():
    again = Song("4", "BLUE DUSK!", "marram")
    assert next(rotate([again, TIDE], [DUSK])) == TIDE


def test_cyrillic_and_punctuation_keep_songs_distinct():
    titles = ["Зима", "Весна", "Лето", "Осень", "Ночь", "?", "!!!", "東京", "दिल", "दल"]
    assert len({Song("", title, "Кино").identity for title in titles}) == len(titles)


@pytest.mark.parametrize(
    ("rules", "planted"),
    [
        ([], "......"),
        ([Rule("link", every_tracks=2)], "..l.l."),
        ([Rule("ident", every_minutes=10)], "...i.."),
        ([Rule("link", every_tracks=5, every_minutes=4)], ".lllll"),
        ([Rule("link", every_tracks=3), Rule("ident", every_tracks=3)], "...li."),
        ([Rule("link", every_tracks=1), Rule("ident", every_tracks=2)], ".llill"),
        ([Rule("time", at_minutes=[0])], "......"),
    ],
)
def test_planting_among_four_minute_tracks(rules, planted):
    tally, found = {}, ""
    for _ in planted:
        kind, tally = before_track(rules, tally, 240)
        found += (kind or ".")[0]
    assert found == planted


@pytest.mark.parametrize(
    ("zone", "minutes"), [(UTC, [30, 60]), (ZoneInfo("Asia/Kathmandu"), [15, 45])]
)
def test_marks_follow_the_local_clock(zone, minutes):
    marks = clock_marks([Rule("time", at_minutes=[0, 30])], HOUR, HOUR + 3600, zone)
    assert marks == [(HOUR + minute * 60, "time") for minute in minutes]


def drafted(templates, facts, used=()):
    return draft(templates, facts, "Owl FM", UTC, used, Random(0))


@pytest.mark.parametrize(
    ("template", "facts", "text", "states"),
    [
        ("{station}", Facts(DUSK, TIDE, NOON), "Owl FM", Facts()),
        ("{next_artist}", Facts(DUSK, TIDE, NOON), "Nettle", Facts(next=TIDE)),
        ("{time}", Facts(DUSK, TIDE, NOON + 31), "12:01 PM", Facts(time=NOON + 60)),
        ("{time}", Facts(time=86400 - 10), "12:00 AM", Facts(time=86400)),
        ("{time}", Facts(DUSK), None, None),
        ("{previous_title}", Facts(next=TIDE), None, None),
        ("{next_artist}", Facts(next=Song("", "Untagged")), None, None),
    ],
)
def test_a_template_states_only_what_it_uses(template, facts, text, states):
    words = drafted([template], facts)
    assert (words and words.text, words and words.states) == (text, states)


@pytest.mark.parametrize("name", ["!!!", "…", "🎵", "???", "Caf\ufffd"], ids=ascii)
def test_a_name_that_cannot_be_spoken_fills_no_template(name):
    templates = ["Next, {next_title}, by {next_artist}.", "Next, {next_title}."]
    assert drafted(templates, Facts(next=Song("", "Ebb", name))).text == "Next, Ebb."
    assert drafted(templates, Facts(next=Song("", name, "Marram"))) is None


def test_templates_rest_before_they_are_used_again():
    used = []
    for _ in range(100):
        used.append(drafted(TEMPLATES["link"], Facts(DUSK, TIDE), used).template)
    assert least_gap(used) >= len(TEMPLATES["link"]) // 2


@pytest.mark.parametrize(
    ("states", "now", "is_true"),
    [
        (Facts(), Facts(), True),
        (Facts(next=TIDE), Facts(MOTH, TIDE), True),
        (Facts(DUSK, TIDE), Facts(TIDE, DUSK), False),
        (Facts(previous=DUSK), Facts(), False),
        (Facts(time=NOON), Facts(time=NOON - 59), True),
        (Facts(time=NOON), Facts(time=NOON + 61), False),
        (Facts(time=NOON), Facts(), False),
    ],
)
def test_truth(states, now, is_true):
    assert (untrue(states, now) is None) == is_true


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("Hello.", Facts()),
        ("I do like marram.", Facts(previous=DUSK)),
        ("High Tide, at 12:00.", Facts(next=TIDE, time=NOON)),
    ],
)
def test_what_retyped_words_still_state(words, left):
    assert still_stated(Facts(DUSK, TIDE, NOON), words) == left


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ('Oh, "Blue Dusk"! And now HIGH TIDE, from Nettle.', None),
        (" ", "blank"),
        ("Blue Dusk, High Tide, Nettle. " * 40, "too long"),
        ("That was Blue Dusk. More soon.", "left out High Tide"),
        ("Blue Dusky, then High Tide by Nettle.", "left out Blue Dusk"),
        ("That was High Tide by Nettle. Next, Blue Dusk.", "mixed up"),
        ("Blue Dusk, High Tide by Nettle, and later moth light.", "named Moth Light"),
        ("Blue Dusk by the Inventions, then High Tide by Nettle.", "named Inventions"),
        ("Blue Dusk, High Tide by Nettle. Then Unheard Song.", "named Unheard"),
        ("This is Sam, and I'm fond of Blue Dusk. High Tide is by Nettle.", None),
        ("Blue Dusk, High Tide by Nettle. Queen is on later.", "named Queen"),
        ("Zorblat would love Blue Dusk. High Tide is by Nettle.", "named Zorblat"),
        ("Blue Dusk, so very madonna. High Tide is by Nettle.", "named madonna"),
        ("Blue Dusk by the doors, then High Tide by Nettle.", "named doors"),
        ("Blue Dusk, High Tide by Nettle, and Édith too.", "named Édith"),
        ("blue dusk, high tide by nettle, and queen too.", "named queen"),
        ("that was blue dusk. now high tide, by nettle.", None),
        ("Mmm, Blue Dusk, a velvet favourite. Drifting on, it’s High Tide by Nettle.", None),
        ("Blue Dusk. It's 9:15! High Tide by Nettle.", "gave a time"),
        ("Blue Dusk at nine o'clock, and High Tide by Nettle.", "gave a time"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_models_words(words, fault):
    text = "That was Blue Dusk. Next, High Tide, by Nettle."
    found = unfaithful(words, text, Facts(DUSK, TIDE), [DUSK, TIDE, MOTH], "You are Sam.")
    assert found is None if fault is None else fault in found


@pytest.mark.parametrize(
    ("order", "urgency", "deadline", "before"),
    [
        ("ABC", "next", None, "A"),
        ("lABC", "next", None, "l"),
        ("rABC", "next", None, "A"),
        ("ABC", "soon", None, "B"),
        ("AlBC", "soon", None, "C"),
        ("ABC", "soon", 200, "A"),
        ("", "next", None, None),
    ],
)
def test_where_a_request_is_placed(order, urgency, deadline, before):
    """Capitals are tracks, `l` is a link and `r` an earlier request."""
    breaks = {"l": LineupEntry("l", "link", 5), "r": LineupEntry("r", "message", 5, urgency="next")}
    entries = [breaks.get(each) or LineupEntry(each, "track", 200, DUSK) for each in order]
    request = LineupEntry("new", "message", 5, urgency=urgency, deadline=deadline)
    assert place_for(request, list(surroundings(entries, None, 0, 3))) == before


@pytest.mark.parametrize(
    ("counts", "on_air", "welcomes"),
    [
        ([0, 0], "..", ".."),
        ([1, 2, 0, 0, 0], "####.", "w...."),
        ([1, 0, 1], "###", "w.w"),
        ([1, None, None, None, 1], "#####", "w...."),
        ([0, None, 1], ".##", "..w"),
    ],
)
def test_an_audience_counted_every_hundred_seconds(counts, on_air, welcomes):
    audience, seen = Audience(), []
    for index, count in enumerate(counts):
        audience = audience.counted(count, now := index * 100)
        seen.append((".#"[audience.keeps_on_air("audience", 180, now)], ".w"[audience.arrived]))
    assert ["".join(each) for each in zip(*seen, strict=True)] == [on_air, welcomes]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Кино - Зима", "Кино - Зима"),
        ("a';StreamUrl='x", "a’;StreamUrl='x"),
        ("two\r\nlines\0", "two lines"),
        ("Ж" * 3000, "Ж" * 500),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_an_icy_title(title, text):
    block = title_block(title)
    assert len(block) == 1 + 16 * block[0]
    assert block[1:].rstrip(b"\0").decode() == f"StreamTitle='{text}';"


def test_titles_fall_at_the_interval_however_the_audio_is_divided():
    titler, audio = Titler(), b"a" * INTERVAL
    stream = titler.titled(audio[:10], "x") + titler.titled(audio[10:] + 2 * audio, "x")
    assert stream == audio + title_block("x") + 2 * (audio + b"\0")


@pytest.mark.parametrize(
    ("stats", "count"),
    [
        ({}, None),
        ({"source": {"listenurl": "http://host:8000/a", "listeners": 3}}, 3),
        (
            {
                "source": [
                    {"listenurl": "http://h/b/a"},
                    {"listenurl": "http://h/a", "listeners": 0},
                ]
            },
            0,
        ),
    ],
)
def test_icecasts_three_shapes_of_status(stats, count):
    assert listeners_in({"icestats": stats}, "/a") == count


@pytest.mark.parametrize(
    "table",
    [
        {"bitrate": 100},
        {"pubic": True},
        {"icecast": "localhost:8000/radio"},
        {"icecast": "http://source:hush@localhost:8000"},
        {"icecast": "http://source:hush@localhost:port/radio"},
        {"icecast": "http://localhost:8000/radio", "icecast_password_env": "NOT_SET_ANYWHERE"},
    ],
    ids=str,
)
def test_a_bad_table_is_refused_without_its_secret(table):
    with pytest.raises(ConfigError) as refusal:
        Config(apps={"station": table}).settings("station").mount()
    assert "hush" not in str(refusal.value)
