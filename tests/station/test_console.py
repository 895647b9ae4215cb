"""The console in a real browser, with a real mouse, finger and keyboard."""

import shutil

import av
import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE, browser, open_page  # noqa: F401
from support.eventually import eventually
from support.music import VOICE_HERTZ, level_of, tone, write_track
from support.pages import choose, click, press, select, type_into

from cueline.engines.faults import Rejected, Unavailable
from cueline.media.sound import RATE, Tape, decode_sound


@pytest.fixture
def console(go_on_air, open_page):  # noqa: F811
    def console(screen=DESKTOP, **fields):
        server = go_on_air(templates={"welcome": []}, **fields)
        page = open_page(str(server.base_url), **screen)
        click(page.get_by_role("navigation").get_by_role("link", name="Station"))
        expect(rows(page).first).to_be_visible()
        return page

    return console


def rows(page):
    return page.locator(".order li")


def say(page, words):
    type_into(page.get_by_label("What to say"), words)
    press(page, "Say it")


def test_an_announcement_fails_is_retried_and_keeps_its_turn(live, console, voice):
    voice.down = Unavailable("connection refused")
    page = console(breaks=[])
    on_air, said = page.get_by_label("On air"), page.locator(".say")
    expect(on_air).to_contain_text("Nobody is listening")
    press(page, "Listen")
    expect(on_air).to_contain_text("nobody talks: voice: connection refused")
    eventually(lambda: page.locator("audio").evaluate("audio => audio.currentTime > 0"))
    expect(page.locator(".order")).to_contain_text("<i>Rock</i> 'n' Roll")

    say(page, "...")
    expect(said.get_by_role("alert")).to_contain_text("nothing to say")
    expect(page.get_by_label("What to say")).to_have_value("...")
    say(page, "<b>Dinner</b> is ready.")
    expect(said.locator("li")).to_contain_text("connection refused")
    voice.then(Rejected("no such voice"))
    voice.down = None
    expect(said.locator("li")).to_contain_text("no such voice")
    press(said, "Retry")
    expect(rows(page).first).to_contain_text("<b>Dinner</b> is ready.")

    press(page, "Add a track")
    type_into(page.get_by_label("Search"), "зима")
    expect(page.locator("dialog li")).to_have_count(1)
    page.get_by_role("button", name="Play next").dblclick()
    press(page, "Show")
    expect(rows(page).nth(1)).to_contain_text("Added")
    expect(rows(page).filter(has_text="Added")).to_have_count(1)
    choose(rows(page).nth(3), "More", "Play next")
    expect(rows(page).nth(2)).to_contain_text("Added")
    expect(rows(page).first).to_contain_text("Dinner")

    press(rows(page).first, "Move later")
    expect(rows(page).nth(1)).to_contain_text("Dinner")
    choose(rows(page).nth(1), "More", "Change the words")
    type_into(page.get_by_label("Words", exact=True), "Supper is ready.")
    press(page, "Save")
    expect(rows(page).nth(1)).to_contain_text("Supper")
    choose(rows(page).nth(1), "More", "Remove")
    expect(page.locator(".order")).not_to_contain_text("Supper")

    voice.then(lambda _job: long_speech(live))
    say(page, "A long story.")
    expect(rows(page).first).to_contain_text("A long story.")
    press(page, "Skip")
    expect(page.locator(".past")).to_contain_text("a person skipped it")
    expect(on_air.locator("h2")).to_have_text("Announcement")

    assert page.request.delete(page.url.replace("/documents/", "/api/documents/")).ok
    expect(page.get_by_role("alert")).to_contain_text("deleted, and is off air")
    expect(on_air).to_be_hidden()
    press(page, "Restore")
    expect(page.get_by_role("button", name="Listen")).to_be_visible()


def long_speech(live):
    return write_track(live.state / "story.wav", tone(VOICE_HERTZ, 8)).read_bytes()


def test_an_announcement_that_missed_its_time_is_shown_where_it_was_typed(console):
    page = console(breaks=[])
    request = {"text": "Too late.", "within": 0.01}
    assert page.request.post(
        page.url.replace("documents/owl", "api/station/breaks"), data=request
    ).ok
    said = page.locator(".say li")
    expect(said).to_contain_text("Did not air")
    press(said, "Retry")
    expect(rows(page).first).to_contain_text("Too late.")
    expect(said.filter(has_text="Did not air")).to_have_count(0)


def test_a_refused_setting_stays_and_holds_up_no_other(live, console):
    page = console()
    press(page, "Settings")
    link = page.get_by_role("textbox", name="Link", exact=True)
    minutes = page.get_by_label("Time check: at minutes past the hour")
    type_into(link, "Next, {next_titel}.")
    type_into(minutes, "0, 75")
    type_into(page.get_by_label("Ident: every so many tracks"), "1")
    type_into(page.get_by_role("textbox", name="Ident", exact=True), "Hoot from {station}.")
    select(page.get_by_label("Songs"), "In order")
    expect(page.locator(".order")).to_contain_text("Hoot from Owl Radio.")
    expect(link).to_have_value("Next, {next_titel}.")
    expect(minutes).to_have_value("0, 75")
    expect(page.get_by_role("alert")).to_contain_text(["from 0 to 59", "cannot say {next_titel}"])
    press(page, "Close")
    press(page, "Mend it")
    expect(link).to_have_value("Next, {next_titel}.")
    type_into(link, "Next, {next_title}.")
    page.keyboard.press("Tab")
    eventually(lambda: live.document("owl")["templates"]["link"] == ["Next, {next_title}."])
    stored = live.document("owl")
    assert stored["templates"]["welcome"] == [] and stored["shuffle"] is False
    assert stored["breaks"][2]["at_minutes"] == [0, 30]


def test_the_library_is_searched_added_from_and_rescanned(console, tmp_path):
    music = tmp_path / "owl"
    first = write_track(music / "Déjà Vu.wav", tone(440, 20))
    for number in range(55):
        (music / f"Song {number}.wav").hardlink_to(first)
    page = console(music=music)
    library = page.locator(".library")
    expect(library).to_contain_text("56 songs")
    expect(page.locator(".order")).to_contain_text("more are planned")
    press(page, "Add a track")
    found = page.locator("dialog li")
    expect(found).to_have_count(50)
    press(page, "Show more")
    expect(found).to_have_count(56)
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    type_into(page.get_by_label("Search"), "deja vu")
    expect(found).to_have_count(1)
    press(found, "Add to the end")
    press(page, "Show")
    expect(rows(page).last).to_contain_text("Déjà VuAdded")
    expect(rows(page).last).to_be_in_viewport()

    shutil.copy(first, music / "New.wav")
    (music / "Tune.mid").write_bytes(b"MThd")
    press(page, "Rescan")
    expect(library).to_contain_text("Rescanned: 1 added.")
    click(library.get_by_text("1 left out"))
    expect(library.get_by_text("Tune.mid: ")).to_be_visible()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_an_empty_workspace_to_a_show(console, screen, tmp_path):
    for number, title in enumerate(["Ebb", "Slack", "Flood"], 1):
        write_track(tmp_path / "owl" / f"{number}.wav", tone(200 * number, 12), title=title)
    page = console(screen, music=tmp_path / "owl")
    type_into(page.get_by_label("Title"), "Harbour FM")
    press(page, "Settings")
    select(page.get_by_label("Songs"), "In order")
    type_into(page.get_by_label("Link: every so many tracks"), "1")
    type_into(page.get_by_role("textbox", name="Link", exact=True), "More on {station}.")
    press(page, "Close")
    expect(page.locator(".order")).to_contain_text("More on Harbour FM.")
    press(page, "Render breaks")
    expect(rows(page).filter(has_text="More on").first).to_contain_text("Ready")
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"]

    press(page, "Export")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("radio")).to_have_count(2)
    type_into(dialog.get_by_label("Tracks"), "2-4")
    with page.expect_download() as download:
        press(dialog, "Export")
    download.value.save_as(show := tmp_path / "show.mp3")
    with av.open(show) as file:
        assert file.metadata["title"] == "Harbour FM"
        chapters = file.chapters()
    assert [each["metadata"]["title"] for each in chapters] == ["Ebb", "Slack", "Flood"]
    second = float(chapters[1]["start"] * chapters[1]["time_base"])
    sound = Tape(decode_sound(show)).read(60 * RATE)
    assert level_of(sound, VOICE_HERTZ, second - 0.5, 1) > 0.05
    assert level_of(sound, 400, second + 4, 1) > 0.05
