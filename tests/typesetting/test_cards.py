import io

import pytest
from PIL import Image, ImageChops

from cueline import Job, Recipe
from cueline.engines.cards import Cards
from cueline.engines.faults import Rejected
from cueline.media import fonts


def card(seed=0, **params):
    params = {"heading": "INT. HALL - DAY", "text": "Dust.", "width": 640, "height": 360, **params}
    return Image.open(io.BytesIO(Cards().render(Job(Recipe("image", params, seed=seed))))).convert(
        "RGB"
    )


def inked(picture):
    """The box of all that is written, which leaves out the stripe at the edge."""
    picture = picture.crop((picture.width // 20, 0, *picture.size))
    return ImageChops.difference(picture, Image.new("RGB", picture.size, picture.getpixel((0, 0))))


@pytest.fixture
def no_system_fonts(monkeypatch, tmp_path):
    monkeypatch.setenv("CUELINE_FONTS", str(tmp_path))


@pytest.mark.parametrize("size", [(1280, 720), (406, 720), (64, 36), (1, 1)])
def test_a_card_has_the_size_that_was_asked_for(size):
    assert card(speakers=["ADA"], width=size[0], height=size[1]).size == size


@pytest.mark.parametrize(
    "change", [{"heading": "B"}, {"text": "B"}, {"speakers": ["B"]}, {"seed": 1}]
)
def test_every_part_shows(change):
    assert card() == card() != card(**change)


@pytest.mark.parametrize("size", [(640, 360), (360, 640)])
@pytest.mark.parametrize(
    "text", ["On and on. " * 2000, "A" * 300, "Kraftfahrzeugversicherungen"], ids=len
)
def test_long_text_stays_inside_the_frame(size, text):
    picture = card(heading=text, text=text, speakers=[text] * 20, width=size[0], height=size[1])
    written = inked(picture)
    _, top, right, bottom = written.getbbox()
    assert top > 5 and right < written.width - 5 and bottom < written.height - 5


@pytest.mark.parametrize("name", ["ADA", "COMMISSIONER", "WOMANWHOMOWSMEADOWS"])
def test_a_name_that_stands_alone_stays_inside_a_tall_frame(name):
    written = inked(card(text="", speakers=[name], width=360, height=640))
    assert written.getbbox()[2] < written.width - 5


def test_markup_and_control_characters_are_only_text():
    assert card(text='#panic("no") #image("/x") $ ] \\') != card(text="")
    assert card(text="a\x07b\x85c") == card(text="a b c")


def test_a_missing_font_is_named_and_an_emoji_is_left_out(no_system_fonts):
    with pytest.raises(Rejected, match=r"雨 \(U\+96E8\).*Install Noto Sans CJK"):
        card(text="雨")
    assert card(text="Hi🎉") == card(text="Hi")


@pytest.mark.parametrize(
    ("text", "font"),
    [("ไทย", "Noto Sans Thai"), ("한", "Noto Sans CJK"), ("🎉", "Noto Color Emoji")],
)
def test_the_font_to_install_follows_from_the_script(no_system_fonts, text, font):
    fonts.require_glyphs("Café “Привет” — γειά\u200d\u00ad")
    with pytest.raises(fonts.MissingFont, match=f"Install {font},"):
        fonts.require_glyphs(f"Say {text}")


def test_a_font_is_found_without_a_restart(monkeypatch, tmp_path):
    paths = [each.path for each in fonts.installed().fonts() if each.family == "Noto Sans Thai"]
    if not paths:
        pytest.skip("Noto Sans Thai is not installed")
    monkeypatch.setenv("CUELINE_FONTS", str(tmp_path))
    with pytest.raises(Rejected, match="Noto Sans Thai"):
        card(text="ไทย")
    (tmp_path / "thai.ttf").symlink_to(paths[0])
    assert card(text="ไทย") != card(text="")
