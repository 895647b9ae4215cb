import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cueline.engines.sentences import chunks, sentences
from cueline.speech.prepare import spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("**Hi** 🎉", "Hi"),
        (
            "No. It cost $5.3 billion at 9:30PM.",
            "No. It cost five point three billion dollars at nine thirty PM.",
        ),
        ("_Go_ <i>now</i>, see [this](https://example.com) :)", "Go now, see this"),
        ("Wait -- no—I mean…", "Wait, no, I mean..."),
        ("£1.01, $0.50, €20k", "one pound and one penny, fifty cents, twenty thousand euros"),
        ("a $5 bill, $5-$10", "a five dollar bill, five dollars to ten dollars"),
        ("At 7 a.m. or 12:00 or 5 p.m. Go.", "At seven AM or twelve o'clock or five PM. Go."),
        ("Room No. 9. No. 5 people left.", "Room number nine. No. five people left."),
        ("-1°C, 3-4 km, 50%", "minus one degree Celsius, three to four kilometres, fifty percent"),
        ("1905, 2001, the 1980s", "nineteen oh five, two thousand one, the nineteen eighties"),
        ("the 21st, May 3", "the twenty-first, May third"),
        ("1,200,000.05", "one million two hundred thousand point zero five"),
        ("555-0100, 007", "five five five, zero one zero zero, zero zero seven"),
        ("1 1/2 or 2½", "one and a half or two and a half"),
        ("Dr. Ito & MR. LEE, etc.", "Doctor Ito and Mister Lee, et cetera."),
        ("TOM and EVE's IRS file", "Tom and Eve's IRS file"),
        ("I AM THE FBI! HELP US!", "I Am The FBI! Help us!"),
        ("Los Angeles, 3 miles", "Los Angeles, three miles"),
        ("R2D2", "R two D two"),
        ("Henry VIII's war, WORLD WAR II", "Henry the eighth's war, World War two"),
        ("Start IV fluids. The IV, Malcolm X.", "Start IV fluids. The IV, Malcolm X."),
        ("Call 911! A 911 call. His 911.", "Call nine one one! A nine one one call. His 911."),
        ("JOSÉ and RENÉE run. ÉLODIE'S here.", "José and Renée run. Élodie's here."),
        ("STOP IT! DON'T! IT'S THE IT GUY", "Stop It! Don't! It's The IT Guy"),
        ("Louis XVIII read Chapter XI.", "Louis the eighteenth read Chapter eleven."),
        ("On 42nd St. Bring it.", "On forty-second St. Bring it."),
        ("In 1986 things got 50% worse", "In nineteen eighty-six things got fifty percent worse"),
        ("Talk to Dr. Ito. Capt. Lee knows.", "Talk to Doctor Ito. Captain Lee knows."),
        ("At St. Ann's on Main St. Go.", "At Saint Ann's on Main St. Go."),
        ("Dec. 5, 1941", "December fifth, nineteen forty-one"),
        ("Shh. Mm-hmm. Mmm, 5 mm.", "shush. uh-huh. hmm, five millimetres."),
        ("-- He digs.\n-- He rests.", "He digs. He rests."),
        ("soft\u00adware [[x]]", "software x"),
    ],
)
def test_text_is_said_as_a_person_would_read_it(written, said):
    assert spoken(written) == said


@pytest.mark.parametrize(
    "text",
    [
        "The DA called the IT guy at MIT.",
        "The NAACP, the ACLU, ESPN and the WHO.",
        "She lives on Maple Dr. Turn left there.",
        "I saw the Dr. He was out. Yes, Sgt. Move out.",
        "We saw Rocky II and Super Bowl XLVIII.",
        "Born on 03/04/1986, 3.4.1986 or 03-04-86.",
        "A 4x4, 50/50, 9/11, 1:02:03, 500-1000.",
        "They counted 1234 votes.",
        "МОСКВА calling.",
        "¿Dónde estabas? Son las 3.",
        "Es ist 7 Uhr.",
        "Это стоит 200.",
    ],
)
def test_what_is_not_sure_is_left_as_written(text):
    assert spoken(text) == text


@pytest.mark.parametrize(
    "text", ["", " \n", "...", "…", "--", "?!", "***", "🎉", "👨‍👩‍👧 🇬🇧 1️⃣ ℹ️ ❤️"]
)
def test_some_text_is_only_a_pause(text):
    assert spoken(text) == ""


def test_other_languages_keep_their_figures():
    assert spoken("**Il** coûte 5,30 € 🎉", language="fr") == "Il coûte 5,30 €"
    assert spoken("می‌خواهم नमस्ते", language="fa") == "می‌خواهم नमस्ते"


def test_pronunciations_are_whole_words_in_any_case():
    sounds = {
        "Siobhan": "Shiv-awn",
        "New York": "Noo Yawk",
        "New": "Nyoo",
        "C++": r"see \1",
        "東": "to",
    }
    text = "SIOBHAN’s news from New York is C++ 東京"
    assert spoken(text, sounds) == "Shiv-awn's news from Noo Yawk is see one to京"


@settings(deadline=None)
@given(st.text(st.sampled_from("0123456789$£.,:-/%'\" aAmMpPsth½٣#²*") | st.characters()))
def test_any_text_can_be_prepared(text):
    said = spoken(text)
    assert said == " ".join(said.split())
    assert all(figure in text for figure in re.findall("[0-9]", said))


def test_sentences_end_where_a_reader_stops():
    text = 'Dr. J. Ito left.  "Why?" she asked. So did I. 好。走吧！'
    assert sentences(text, 99) == [
        "Dr. J. Ito left.",
        '"Why?" she asked.',
        "So did I.",
        "好。",
        "走吧！",
    ]


@given(st.text("ab A.,;。\n", max_size=200), st.integers(1, 40))
def test_pieces_fit_and_hold_all_the_text_in_order(text, limit):
    for pieces in (sentences(text, limit), chunks(text, limit)):
        assert all(0 < len(piece) <= limit for piece in pieces)
        assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_long_speech_is_cut_only_between_sentences():
    each = [f"This is sentence number {n} of a very long speech." for n in range(130)]
    pieces = chunks(" ".join(each), 4096)
    assert len(pieces) == 2
    assert [sentence for piece in pieces for sentence in sentences(piece, 4096)] == each
