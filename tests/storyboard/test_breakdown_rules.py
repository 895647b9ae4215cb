"""The pure rules of the breakdown, each with its table."""

import pytest

from cueline.apps.storyboard.breakdown.directions import directed, pause_in, title_in
from cueline.apps.storyboard.breakdown.headings import place_in, time_in, weather_in
from cueline.apps.storyboard.breakdown.presence import Cast, Moment, follow
from cueline.cast.introductions import read_cast
from cueline.cast.names import Names, speakers_in
from cueline.core.documents.numbers import numbered


@pytest.mark.parametrize(
    ("action", "look", "age", "gender"),
    [
        ("KIM (40s), in a red coat, kneads dough.", "40s, in a red coat", 45, None),
        ("KIM, late twenties, a tall woman, waits.", "late twenties, a tall woman", 28, "woman"),
        ("Lee calls her son, KIM (9).", "son, aged 9", 9, "man"),
        ("KIM waits. She wears a green hat.", "wears a green hat", None, "woman"),
        ("KIM (50s M) waits.", "50s M", None, "man"),
        ("KIM, LEE and a dog wait.", "", None, None),
        ("KIM (6) hides.\nYears pass. KIM (31) drives.", "aged 31", 31, None),
        ("KIM takes two cups, fills them.", "", None, None),
    ],
)
def test_an_introduction(action, look, age, gender):
    kim = read_cast([action], [("KIM", ""), ("LEE", "")])[0]
    assert (kim.look, kim.age if age else None, kim.gender) == (look, age, gender)


@pytest.mark.parametrize(
    ("action", "cues", "cast"),
    [
        ("", "YOUNG IVO|IVO|IVO'S VOICE", {"IVO": {"YOUNG IVO", "IVO'S VOICE"}}),
        ("", "WOMAN|YOUNG WOMAN", {"WOMAN": set(), "YOUNG WOMAN": set()}),
        ("Here is IVO MARSH (30).", "IVO", {"IVO": {"IVO MARSH"}}),
        ("", "IVO MARSH|UNA|IVO", {"IVO": {"IVO MARSH"}, "UNA": set()}),
        ("", "MARY|MARY JANE", {"MARY": set(), "MARY JANE": set()}),
        ("In comes MRS. MARSH.", "MR. MARSH", {"MR. MARSH": set(), "MRS. MARSH": set()}),
        ("A door SLAMS on a TALL NURSE and two GUARDS.", "", {"TALL NURSE": set()}),
        ("", "IVO & UNA", {"IVO": set(), "UNA": set()}),
    ],
)
def test_who_is_in_the_cast(action, cues, cast):
    found = read_cast([action], [(cue, "") for cue in cues.split("|")])
    assert {each.name: set(each.aliases) for each in found} == cast


@pytest.mark.parametrize("cue", ["MAN WITH HAT AND CANE", "SMITH, JR.", "R&B SINGER"])
def test_one_speaker_is_not_taken_for_two(cue):
    assert speakers_in(cue) == (cue,)


@pytest.mark.parametrize(
    ("script", "present"),
    [
        ("Ann reads.|Bob coughs.", "AB AB"),
        ("Ann reads.|Dust falls.|Bob enters.|>BOB", "A A AB AB"),
        ("Ann and Bob sit.|He gets up and leaves.|>ANN", "AB AB A"),
        ("Ann holds Bob back, but he turns and walks out.|Dust falls.", "AB A"),
        ("Ann and Bob sit.|They leave.|Dust falls.", "AB AB -"),
        ("Ann and Bob sit.|Bob starts to leave.|Ann leaves the keys.|Dust falls.", "AB AB AB AB"),
        ("Ann holds a photo of Bob and Cy.|She gets into Bob's car.", "A A"),
        ("Ann dials.|>BOB|>ANN", "A A A"),
        ("Ann says she will wait for Bob.", "A"),
        ("She waits.|>ANN", "A A"),
    ],
)
def test_who_is_there(script, present):
    genders = {"ANN": "woman", "BOB": "man", "CY": None}
    moments = [Moment(speakers=(e[1:],)) if e[0] == ">" else Moment(e) for e in script.split("|")]
    found = follow(moments, Cast(Names(dict.fromkeys(genders, ())), genders))
    assert " ".join("".join(sorted(n[0] for n in e.present)) or "-" for e in found) == present


@pytest.mark.parametrize(
    ("description", "framing", "shown", "spoken"),
    [
        ("ANGLE ON Ann.", "", "Ann.", ""),
        ("CLOSE ON THE KEY.\nIt turns.", "Close-up", "THE KEY.\nIt turns.", "It turns."),
        (
            "ANN'S POV - the gate swings in the wind.",
            "Point of view",
            *["The gate swings in the wind."] * 2,
        ),
        ("LOW ANGLE", "Low angle wide shot", "", ""),
        ("Ann waves.\nSUPER: 1984", None, "Ann waves.", "Ann waves."),
        ("Close on her heels, a dog.", None, *["Close on her heels, a dog."] * 2),
    ],
)
def test_directions_are_told_from_action(description, framing, shown, spoken):
    found = directed(description)
    assert (found.framing, found.shown, found.spoken) == (framing, shown, spoken)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("A beat.", 1),
        ("long pause", 2.5),
        ("A brief silence, then...", 0.5),
        ("A drum beat.", None),
    ],
)
def test_pauses(text, seconds):
    assert pause_in(text) == seconds


@pytest.mark.parametrize(
    ("text", "title"),
    [('SUPER: "Ten years on"', "Ten years on"), ("TITLE OVER:", ""), ("SUPERMAN: flies", None)],
)
def test_titles(text, title):
    assert title_in(text) == title


@pytest.mark.parametrize(
    ("heading", "place", "time"),
    [
        ("INT. HOUSE - KITCHEN - NIGHT (1973)", "HOUSE - KITCHEN", ("night", False)),
        ("EXT. YARD - MOMENTS LATER", "YARD", ("", True)),
        ("EXT. YARD - TWO YEARS LATER", "YARD", ("", False)),
        ("INT. NIGHT CLUB - DAY", "NIGHT CLUB", ("day", False)),
        ("INT. COCINA NOCHE", "COCINA", ("night", False)),
        ("INT./EXT. DR. LEE'S CAR - DUSK [CONTINUOUS]", "DR. LEE'S CAR", ("dusk", True)),
    ],
)
def test_headings(heading, place, time):
    assert (place_in(heading), time_in(heading)) == (place, time)


@pytest.mark.parametrize(
    ("text", "weather"),
    [("Rain drums.", "rain"), ("The rain has stopped.", "clear"), ("Ash falls like snow.", "")],
)
def test_weather(text, weather):
    assert weather_in(text) == weather


@pytest.mark.parametrize(
    ("given", "numbers"),
    [
        ("- - -", "1 2 3"),
        ("- 1 2", "0 1 2"),
        ("4 - - 5 -", "4 4A 4B 5 6"),
        ("4 4A - 5", "4 4A 4B 5"),
        ("4 - 4A", "4 A4A 4A"),
        ("- - 7", "1 2 7"),
    ],
)
def test_gaps_between_numbers(given, numbers):
    assert numbered([None if each == "-" else each for each in given.split()]) == numbers.split()
