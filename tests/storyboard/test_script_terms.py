"""Headings, transitions and extensions, with numbers and in six languages."""

import pytest

from cueline.apps.storyboard.importers.elements import Heading, Parenthetical, read_cue, speech
from cueline.apps.storyboard.importers.headings import heading, with_numbers_joined
from cueline.apps.storyboard.script_terms import (
    change_of,
    framing_of,
    is_off_screen,
    setting_of,
    times_in,
)


@pytest.mark.parametrize(
    ("line", "text", "number", "setting", "times"),
    [
        ("1   INT. HALL - NIGHT   1", "INT. HALL - NIGHT", "1", "interior", "night"),
        ("12A EXT. PIER - DAWN 12A", "EXT. PIER - DAWN", "12A", "exterior", "dawn"),
        ("A3.\tINT./EXT. CAR - LATER\tA3.  *", "INT./EXT. CAR - LATER", "A3", "both", "later"),
        ("1. INT. ROOM 1", "INT. ROOM 1", "1", "interior", ""),
        ("INT. HALL - DAY     7", "INT. HALL - DAY", "7", "interior", "day"),
        ("8    MONTAGE    8", "MONTAGE", "8", None, ""),
        ("INT. NIGHT CLUB - DAY (CONTINUOUS)", None, None, "interior", "day continuous"),
        ("EXT. INTERIOR MINISTRY - EARLY MORNING", None, None, "exterior", "morning"),
        ("ESCENA 3. EXTERIOR PATIO - NOCHE", "EXTERIOR PATIO - NOCHE", "3", "exterior", "night"),
        ("INTERIOR. BAR - MÁS TARDE", None, None, "interior", "later"),
        ("SÉQ. 4 - INTÉRIEUR CAFÉ - JOUR", "INTÉRIEUR CAFÉ - JOUR", "4", "interior", "day"),
        ("5. PLAGE - EXT. CRÉPUSCULE", "PLAGE - EXT. CRÉPUSCULE", "5", "exterior", "dusk"),
        ("KÜCHE - INNEN/NACHT", None, None, "interior", "night"),
        ("AUßEN. HOF - SPÄTER", None, None, "exterior", "later"),
        ("INNEN/AUSSEN - AUTO - TAG", None, None, "both", "day"),
        ("SCENA 2 - ESTERNO PORTO SERA", "ESTERNO PORTO SERA", "2", "exterior", "evening"),
        ("CENA 6: SALA. INTERNA. MANHÃ", "SALA. INTERNA. MANHÃ", "6", "interior", "morning"),
    ],
)
def test_a_heading_gives_its_number_setting_and_time(line, text, number, setting, times):
    found = heading(line)
    assert found == Heading(text or line, number)
    assert (setting_of(found.text), times_in(found.text)) == (setting, times.split())


@pytest.mark.parametrize(
    "line",
    [
        *("INTERIOR MINISTER", "INTERNO", "INTERNA (V.O.)", "Interior. A word, no more."),
        *("1. Est. cost", "2 MEN RUN IN", "1984", "COP 2", "R2 BEEPS", "Scene 2 was better."),
    ],
)
def test_what_is_no_heading(line):
    assert heading(line) is None


def test_a_number_on_its_own_line_joins_the_heading_under_it():
    found = map(heading, ["ESCENA 1", "INT. BAR", "ESCENA 2", "ESCENA 3"])
    assert list(with_numbers_joined(found)) == [
        Heading("INT. BAR", "1"),
        Heading("ESCENA 2", "2"),
        Heading("ESCENA 3", "3"),
    ]


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (
            "cut",
            "MATCH CUT TO:|CUT TO BLACK.|CORTE A:|COUPE FRANCHE|SCHNITT AUF:|STACCO.|CORTA PARA:",
        ),
        ("dissolve", "SLOW DISSOLVE TO:|ENCADENA A:|FONDU ENCHAÎNÉ :|ÜBERBLENDE ZU:|FUSÃO PARA:"),
        ("fade", "FADE IN:|FUNDIDO A NEGRO.|FONDU AU NOIR|ABBLENDE.|DISSOLVENZA AL NERO."),
        (None, "CORTE|CUT.|CUT THE ROPE.|Fade out.|CORTA EL PAN."),
    ],
)
def test_transitions(change, lines):
    assert {line: change_of(line) for line in lines.split("|")} == dict.fromkeys(
        lines.split("|"), change
    )


def test_extensions_and_framings():
    unseen = ["V.O.", "o. s.", "EN OFF", "F.C.", "H.C.", "voix off", "V.F.C.", "F.Q."]
    assert [each for each in [*unseen, "17", "OFFICER", ""] if is_off_screen(each)] == unseen
    for word in ("CONT’D", "SIGUE", "suite", "FORTS.", "SEGUE", "CONTINUAÇÃO"):
        assert read_cue(f"ANA (OFF) ({word})") == ("ANA", "OFF")
    assert [framing_of(each) for each in ("PRIMER PLANO de Ana", "TRÈS GROS PLAN", "Totale")] == [
        "Close-up",
        "Extreme close-up",
        None,
    ]


def test_parentheticals_may_wrap_and_keep_their_place():
    said = speech("ADA", ["(to Ben, who is", "not listening)", "Go. (beat) Now.", "(softly)"])
    assert said.text == "Go. Now."
    assert said.parentheticals == (
        Parenthetical("to Ben, who is not listening", 0),
        Parenthetical("beat", 3),
        Parenthetical("softly", 8),
    )
    assert speech("ADA", ["(never", "closed"]).text == "(never\nclosed"
