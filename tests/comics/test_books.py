import io
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from PIL import Image
from support.imports import png
from support.prints import bookmarks, extent, is_near, picture, texts

from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.parts import panels_with_boxes
from cueline.apps.comic.volumes import collect
from cueline.errors import CuelineError, InvalidInput, RenderFailed
from cueline.media.fonts import MissingFont

RED, BLUE = (200, 0, 0), (0, 0, 200)
CAPTION = "page 1 panel 1 balloon 1"
JAPANESE = "雨が降っている。"


def opened(path):
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".jpg")]
        assert names == sorted(names)
        pictures = [Image.open(io.BytesIO(archive.read(name))) for name in names]
        return pictures, ElementTree.fromstring(archive.read("ComicInfo.xml"))


def test_the_example_is_a_whole_book_with_no_image_engine(open_studio):
    studio = open_studio(draws=False)
    studio.load((Path(__file__).parents[2] / "examples/night-post.md").read_text())
    studio.render()
    front, *pages, back = texts(studio.export())
    assert "The Night Post" in front and "No. 1" in front and "every letter" in back
    assert len(pages) == 3 and "back here for sixty years." in pages[0]
    assert studio.notes == []


def test_words_are_real_text_in_reading_order_and_never_markup(drawn):
    typed = '#panic("no") $x^2$ <b> \\u{41} // 2*3*4 @ref ]'
    drawn.change(CAPTION, text=typed)
    drawn.change("", title="#strong[T]")
    front, first, second, _ = texts(drawn.export())
    assert "#strong[T]" in front and "The Keepers" in front and "No. 2" in front
    assert first == f"{typed} Who left the lamp off? Not me. 1"
    assert "CRUNCH" in second


def test_a_caption_of_150_words_is_readable_inside_the_smallest_usual_panel(studio):
    caption = " ".join(f"word{number}" if number % 9 else "and" for number in range(150))
    studio.load(f"Page 1\nPanel 1\nCAPTION: {caption}\n" + "Panel 2\n" * 8)
    studio.render()
    (left, top, right, bottom), tallest = extent(studio.export(), 1, caption)
    panel = next(iter(panels_with_boxes(studio.item("page 1")).values()))
    assert panel.holds((left, top)) and panel.holds((right, bottom))
    assert tallest > 4


def test_japanese_is_set_or_its_font_is_named(drawn, monkeypatch, tmp_path):
    drawn.change(CAPTION, text=JAPANESE)
    monkeypatch.setenv("CUELINE_FONTS", str(tmp_path / "no fonts"))
    with pytest.raises(MissingFont, match="Install Noto Sans CJK"):
        drawn.export()
    assert not drawn.output().exists()

    monkeypatch.delenv("CUELINE_FONTS")
    try:
        assert JAPANESE in texts(drawn.export())[1]
    except MissingFont:
        pytest.skip("no Japanese font is installed")


def test_a_font_that_is_not_installed_is_named(drawn):
    drawn.change("", font="Libertine Serif")
    with pytest.raises(MissingFont, match="'Libertine Serif' is not installed"):
        drawn.export()


def test_words_that_cannot_fit_are_an_error_and_a_note_in_a_draft(drawn):
    drawn.change("page 1 panel 2 balloon 1", text="So many words. " * 700)
    with pytest.raises(InvalidInput, match="page 1, panel 2, do not fit"):
        drawn.export()
    drawn.export(draft=True)
    assert "do not fit" in drawn.notes[0]


def test_a_dragged_balloon_is_printed_where_it_was_put(drawn):
    drawn.change(CAPTION, centre=[0.5, 0.75])
    (left, top, right, bottom), _ = extent(drawn.export(), 1, "Midnight.")
    panel = next(iter(panels_with_boxes(drawn.item("page 1")).values()))
    centre = (panel.x + panel.width / 2, panel.y + panel.height * 0.75)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx(centre, abs=3)


@pytest.mark.parametrize("suffix", ["pdf", "cbz"])
def test_missing_art_is_an_error_that_names_the_pages(drawn, suffix):
    drawn.change("page 2 panel 1", description="A whale.")
    drawn.change("back-cover", description="Gulls.")
    with pytest.raises(RenderFailed, match="missing from page 2, the back cover"):
        drawn.export(suffix)
    assert not drawn.output(suffix).exists()
    assert drawn.export(suffix, only="1").exists()


def test_a_draft_marks_its_gaps(studio):
    studio.load()
    studio.upload("page 1 panel 1", "proof", png(RED))
    assert [text.count("DRAFT") for text in texts(studio.export(draft=True))] == [1, 1, 1, 1]
    assert is_near(picture(studio.output(), 1).getpixel((400, 300)), RED)
    assert "page 1, page 2" in studio.notes[0]


@pytest.mark.parametrize("target", ["page 1", "page 1 panel 1"])
def test_a_final_is_printed_in_place_of_its_proof(drawn, target):
    drawn.upload("page 1 panel 1", "proof", png(BLUE))
    drawn.artist.otherwise = png(RED)
    with drawn.edit() as editor:
        editor.render(target, "final")
    drawn.render()
    for quality, colour in (("best", RED), ("proof", BLUE)):
        page = picture(drawn.export(options={"quality": quality}), 1)
        assert is_near(page.getpixel((400, 300)), colour)


def test_a_drawing_never_stands_in_for_your_own_picture(open_studio):
    studio = open_studio(draws=False)
    studio.load()
    studio.upload("page 1 panel 1", "proof", png(BLUE))
    with studio.edit() as editor:
        editor.render("page 1", "final")
    studio.render()
    assert is_near(picture(studio.export(), 1).getpixel((400, 300)), BLUE)


def test_a_page_that_has_its_words_drawn_in_is_printed_as_it_is(drawn):
    drawn.upload("page 1", "final", png(RED, (650, 1000)))
    drawn.change("page 1", lettering=False)
    assert texts(drawn.export())[1] == ""
    assert is_near(picture(drawn.output(), 1).getpixel((3, 3)), RED)


def test_a_cbz_has_lettered_pictures_and_comic_info(drawn):
    drawn.change("", title="Low <Tide> & \x07Co", direction="right-to-left")
    drawn.upload("page 1 panel 1", "proof", png(RED))
    pictures, info = opened(drawn.export("cbz"))
    facts = {child.tag: child.text for child in info if child.tag != "Pages"}
    assert facts == {
        **{"Title": "Low <Tide> & Co", "Series": "Low <Tide> & Co", "Number": "2"},
        **{"Writer": "The Keepers", "PageCount": "4", "Manga": "YesAndRightToLeft"},
    }
    assert [page.get("Type") for page in info.find("Pages")] == [
        *("FrontCover", "Story", "Story", "BackCover")
    ]
    page, scale = pictures[1], pictures[1].width / 477
    assert is_near(page.getpixel((400 * scale, 300 * scale)), RED)
    # The caption opens the panel, which is at its right.
    assert is_near(page.getpixel((448.5 * scale, 28.5 * scale)), (255, 243, 196))


def test_a_volume_is_its_comics_between_covers_of_its_own(drawn):
    drawn.load("Title: Ebb\nPage 1\nPanel 1. Sand.\nADA: Dry.\n", name="ebb")
    with drawn.workspace.edit("all", VOLUME) as volume:
        collect(volume, ["tide", "ebb"], {"title": "Tides", "number": "1"})
    with pytest.raises(
        RenderFailed, match="ebb: the front cover, page 1, the back cover; all: the"
    ):
        drawn.export(name="all")
    drawn.render("all")
    with drawn.edit("all") as volume:
        collect(volume, ["ebb", "tide"], {})

    pages = texts(drawn.export(name="all"))
    assert len(pages) == 9 and "Dry." in pages[2] and "Midnight." in pages[5]
    assert all(each in pages[0] for each in ("Tides", "Volume 1", "The Keepers"))
    assert bookmarks(drawn.output()) == [("Ebb", 1), ("Low Tide", 4)]
    pictures, info = opened(drawn.export("cbz", name="all"))
    assert (len(pictures), info.findtext("Volume")) == (9, "1")


def test_a_volume_holds_only_comics_that_exist(drawn):
    drawn.load("INT. HALL - DAY\n\nDust.\n", name="film")
    for name in ("film", "nothing", "all"):
        with pytest.raises(CuelineError, match=name), drawn.workspace.edit("all", VOLUME) as volume:
            collect(volume, ["tide", name], {})
    assert "all" not in drawn.workspace.names()

    with drawn.workspace.edit("all", VOLUME) as volume:
        collect(volume, ["tide"], {})
    with drawn.edit() as editor:
        editor.delete("")
    with pytest.raises(CuelineError, match="tide"):
        drawn.export(name="all", draft=True)
