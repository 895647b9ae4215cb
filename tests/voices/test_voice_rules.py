"""The pure rules: names, languages, directions and the choice of voices."""

import json
from itertools import combinations
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from cueline.cast.voice_choice import ALIKE, SpeakingPart, choose_voices, distances, variations
from cueline.engines import kokoro_voices
from cueline.engines.piper import DEFAULT_VOICES
from cueline.engines.piper_voices import REPOSITORY
from cueline.engines.voice_names import VoiceName, blend_of, parts_of
from cueline.speech.catalogue import catalogue, describe, voices_for
from cueline.speech.delivery import delivery
from cueline.speech.languages import detect_language, language_code


@pytest.mark.parametrize(
    ("voice", "name", "locale", "sex"),
    [
        ("en_US-ljspeech-medium:high:slow", "LJ, higher, slower", "en-US", "woman"),
        ("fr_FR-upmc-medium#pierre", "Upmc Pierre", "fr-FR", "man"),
        ("bf_emma(3)+af_bella:dark", "Emma + Bella, darker", "en-GB", "woman"),
        ("em_alex", "Alex", "es", "man"),
        ("onyx", "Onyx", None, "man"),
        ("Old Tom.wav", "Old Tom", None, None),
    ],
)
def test_a_voice_is_described_from_its_name(voice, name, locale, sex):
    found = describe(voice)
    assert (found.name, found.locale, found.sex) == (name, locale, sex)


@pytest.mark.parametrize("name", ["a:low:high", "a:loud", "../a", "a:"])
def test_a_malformed_name_is_not_read(name):
    assert VoiceName.read(name) is None


def test_a_blend_has_shares():
    assert blend_of("af_heart(3)+af_sky") == {"af_heart": 0.75, "af_sky": 0.25}
    assert blend_of("af_heart(0)") == blend_of("af_heart+") == {}


def test_pipers_catalogue_has_every_voice_that_is_offered():
    published = json.loads(Path(hf_hub_download(REPOSITORY, "voices.json")).read_text())
    for voice in map(parts_of, catalogue("piper")):
        entry = published[voice.model]
        assert voice.speaker in (entry["speaker_id_map"] if entry["num_speakers"] > 1 else [None])
        assert describe(voice.base).language == entry["language"]["family"]


@pytest.mark.parametrize(
    ("written", "code"),
    [
        *[("es", "es"), ("ES_mx", "es"), ("Spanish", "es"), (" Español ", "es"), ("nb-NO", "no")],
        *[("British English", "en"), ("zh-Hant", "zh"), ("Hebrew", "he"), ("Elvish", "Elvish")],
    ],
)
def test_a_language_is_known_by_code_or_name(written, code):
    assert language_code(written) == code


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (
            ["Marta abre la puerta de la cocina.", "No sé dónde has dejado las llaves, abuelo."],
            "es",
        ),
        (
            ["Sie öffnet das Fenster und wartet.\x00", "Ich habe dir doch gesagt, dass er kommt."],
            "de",
        ),
        (
            ["She opens the kitchen door and waits for him by the old stove.", "Merci, madame."],
            "en",
        ),
        (["¡Hola, amigo!"], None),
        ([], None),
    ],
)
def test_a_language_is_detected_only_when_it_is_clear(texts, language):
    assert detect_language(texts) == language


def test_a_region_chooses_the_narrator():
    assert voices_for("pt-PT", "piper", DEFAULT_VOICES)[0].startswith("pt_PT")
    assert voices_for("de", kokoro_voices.MODEL, kokoro_voices.ENGLISH_VOICES) == []
    assert voices_for("de", "tts-1", ["alloy"]) == ["alloy"]


@pytest.mark.parametrize(
    ("direction", "extension", "asked"),
    [
        ("whispering", "", {"effects": ["whisper"]}),
        ("to Ben; YELLS", "", {"effects": ["shout"]}),
        ("slowly, under her breath", "", {"effects": ["whisper"], "speed": 0.85}),
        ("quickly", "V.O.", {"speed": 1.15}),
        ("", "ON PHONE", {"effects": ["telephone"]}),
        ("on the phone", "V.O.", {"effects": ["telephone"]}),
        ("shouting", "OVER RADIO", {"effects": ["shout", "radio"]}),
        ("over the P.A.", "", {"effects": ["pa"]}),
        ("", "P.A.", {"effects": ["pa"]}),
        ("filtered", "", {"effects": ["telephone"]}),
        # They are in the room.
        ("into phone", "", {}),
        ("on the phone", "", {}),
        ("to Pa", "", {}),
        ("turns on the radio", "", {}),
        ("trying not to shout", "", {}),
        ("over the screaming", "", {}),
        ("turning slowly", "", {}),
        ("whispers, then shouts", "", {}),
        ("beat", "CONT'D", {}),
    ],
)
def test_a_direction_reaches_the_recipe(direction, extension, asked):
    assert delivery(direction, extension, {"speech_model": "piper"}) == asked


@pytest.mark.parametrize(
    "settings", [{"speech_model": "gpt-4o-mini-tts"}, {"speech_options": {"instructions": ""}}]
)
def test_an_engine_that_takes_instructions_is_given_the_direction_itself(settings):
    asked = delivery("whispering,\nclose to tears", "ON PHONE", settings)
    assert asked == {"instructions": "whispering, close to tears", "effects": ["telephone"]}


@pytest.mark.parametrize(
    ("model", "listed", "nearest"),
    [
        # Six men in a scene are more than one speaker's range has full room for.
        ("piper", DEFAULT_VOICES, 0.75 * ALIKE),
        (kokoro_voices.MODEL, kokoro_voices.ENGLISH_VOICES, ALIKE),
    ],
)
def test_in_a_feature_nobody_sounds_like_anyone_they_meet(model, listed, nearest):
    choices = variations(listed, model)
    # Three men and a woman lead, and meet four of the rest in each scene.
    scenes = {f"scene {n}": [0, 1, 2, 3, *range(4 + 4 * n, 8 + 4 * n)] for n in range(11)}
    parts = {
        str(n): SpeakingPart(
            5000 // (n + 1),
            frozenset(scene for scene, present in scenes.items() if n in present),
            choices=choices,
            gender="woman" if n % 4 == 2 else "man",
        )
        for n in range(48)
    }
    chosen = list(choose_voices(parts).values())
    apart = distances(chosen)
    assert [chosen.count(voice) for voice in chosen[:10]] == [1] * 10
    assert [describe(voice).sex for voice in chosen] == [part.gender for part in parts.values()]
    assert min(apart[pair] for each in scenes.values() for pair in combinations(each, 2)) >= nearest
    assert min(apart[pair] for pair in combinations(range(4), 2)) > 1.3 * ALIKE
    assert not parts_of(chosen[0]).treatments


def test_age_is_heard():
    choices = variations(DEFAULT_VOICES, "piper")
    ages = {"boy": 8, "youth": 16, "elder": 80}
    chosen = choose_voices(
        {who: SpeakingPart(9, frozenset(), None, choices, "man", age) for who, age in ages.items()}
    )
    boy, youth, elder = (parts_of(chosen[who]) for who in ages)
    assert (describe(boy.base).sex, describe(youth.base).sex) == ("woman", "man")
    assert boy.pitch > 1 and youth.pitch >= 1
    assert elder.pitch < 1 and elder.pace < 1
