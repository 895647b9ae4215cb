import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.films import subtitles, tone

from cueline.media.captions import LINE_CHARACTERS, cues_for


@pytest.fixture
def board(studio):
    scene = studio.scene()
    studio.shot(scene, seconds=3600, frame=None)
    shot = studio.shot(scene, description="Rain.", narration=tone(1), frame=None)
    studio.line(shot, "**Hi** 🎉\n\n\x1bthere & then", voice=tone(1))
    return studio


def test_srt(board):
    assert board.export("film.srt").read_text("utf-8") == (
        "1\n01:00:00,000 --> 01:00:01,250\nRain.\n\n"
        "2\n01:00:01,250 --> 01:00:02,667\nADA: Hi 🎉 there & then\n\n"
    )


def test_webvtt(board):
    assert board.export("film.VTT").read_text("utf-8") == (
        "WEBVTT\n\n01:00:00.000 --> 01:00:01.250\nRain.\n\n"
        "01:00:01.250 --> 01:00:02.667\nADA: Hi 🎉 there &amp; then\n\n"
    )


@pytest.mark.parametrize("name", ["film.srt", "film.vtt"])
def test_a_player_shows_text_that_looks_like_markup(studio, name):
    text = "a --> b <s>c <x> {d}"
    studio.line(studio.shot(studio.scene()), text, voice=tone(1))
    with av.open(studio.export(name)) as file:
        (packet,) = (each for each in file.demux() if each.size)
        shown = packet.decode()[0].ass.decode()
    assert shown.replace("\u2060", "").replace("\\", "").replace("{{}", "{").endswith(text)


def test_two_who_speak_at_once_share_the_screen(studio):
    shot = studio.shot(studio.scene())
    studio.line(shot, "Stop.", voice=tone(1))
    studio.line(shot, "Go on, then.", character="BEN", dual=True, voice=tone(2))
    assert [text for _, text in subtitles(studio.export())] == [
        "ADA: Stop.\nBEN: Go on, then.",
        "BEN: Go on, then.",
    ]


def test_narration_that_is_cut_from_the_sound_is_not_shown(studio):
    description = "Rain falls on the pier. A gull lands. The ferry never comes."
    studio.shot(studio.scene(), description=description, narration=tone(6), seconds=3, frame=None)
    assert studio.export("film.srt").read_text("utf-8") == (
        "1\n00:00:00,000 --> 00:00:03,000\nRain falls on the pier. A gull…\n\n"
    )


def test_a_long_speech_is_cut_between_sentences_and_timed_by_length():
    first, second = (
        "The tide has turned and the ropes are wet.",
        "We wait here until the morning boat comes.",
    )
    cues = cues_for(f"{first} {second}", "ADA", 1000, 9000)
    assert [cue.text.replace("\n", " ") for cue in cues] == [f"ADA: {first}", second]
    assert [(cue.start, cue.end) for cue in cues] == [(1000, 5000), (5000, 9000)]


def test_japanese_is_wrapped_by_its_width():
    cues = cues_for("今夜は最後の船が出ないそうですからここで朝まで待ちましょう。" * 3, "", 0, 9000)
    assert max(len(line) for cue in cues for line in cue.text.split("\n")) <= LINE_CHARACTERS // 2


@settings(deadline=None)
@given(st.lists(st.text("ab.?-。é \n", max_size=60), max_size=20).map(" ".join))
def test_cues_keep_every_character_in_order_on_two_short_lines(text):
    cues = cues_for(text, "", 0, 60_000)
    assert "".join("".join(cue.text for cue in cues).split()) == "".join(text.split())
    for cue in cues:
        lines = cue.text.split("\n")
        assert len(lines) <= 2 and all(0 < len(line) <= LINE_CHARACTERS for line in lines)
