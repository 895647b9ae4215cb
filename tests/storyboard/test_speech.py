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
        ("R2D2", "R two D two"),
        ("Henry VIII's war, WORLD WAR II", "Henry the eighth's war, World War two"),
        ("Start IV fluids. The IV, Malcolm X.", "Start IV fluids. The IV, Malcolm X."),
        ("Call 911! 911 came.", "Call nine one one! nine hundred eleven came."),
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
    assert not any(each in "0123456789" for each in spoken(text))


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
