"""Comics through the real command and the API."""

import pytest
from support.command import Command
from support.prints import texts

from cueline.web.server import serving

SECOND = "Title: Ebb\nPage 1\nPanel 1. Sand.\nADA: Dry.\n"
BALLOON = "page-01.panel-01.balloon-02"


@pytest.fixture
def url(drawn):
    with serving(drawn.workspace) as listening:
        yield listening.url


def test_the_command_makes_a_volume_with_nothing_configured(tmp_path):
    cueline = Command(tmp_path)
    (tmp_path / "ebb.md").write_text(SECOND)
    cueline("import", "ebb.md")
    assert "page 1" in cueline("export", "ebb", "-o", "ebb.pdf", status=1).stderr
    cueline("volume", "all", "ebb", "--title", "Tides")
    cueline("render", "all", "-o", "all.pdf")
    front, _, inside, *_ = texts(tmp_path / "all.pdf")
    assert "Tides" in front and "Dry." in inside
    assert "1 final rendered" in cueline("finals", "ebb", "--pages", "1").stdout


def test_the_api_gives_a_lettered_sheet(api, drawn, monkeypatch, tmp_path):
    sheet = api.get("/documents/tide/items/page-01/sheet").json()
    assert (sheet["name"], sheet["one_picture"], len(sheet["panels"])) == ("page 1", False, 2)
    assert [bool(each["tail"]) for each in sheet["balloons"]] == [False, True, True]
    assert sheet["lettering"].startswith("<svg")
    assert api.get(f"/documents/tide/items/{BALLOON}/sheet").json()["code"] == "invalid_input"

    drawn.change(BALLOON, text="雨")
    monkeypatch.setenv("CUELINE_FONTS", str(tmp_path / "none"))
    sheet = api.get("/documents/tide/items/page-01/sheet").json()
    assert "Noto Sans CJK" in sheet["problems"][0] and len(sheet["panels"]) == 2


def test_many_finals_on_a_paid_engine_need_a_confirmation(api, drawn, monkeypatch):
    drawn.load("".join(f"Page {number}\nPanel 1. View {number}.\n" for number in range(21)), "long")
    monkeypatch.setenv("ARTIST_KEY", "made up")
    drawn.artist.api_key_env = "ARTIST_KEY"
    drawn.workspace.render("long", confirm=True)
    drawn.drain()
    assert api.post("/documents/long/finals").json()["code"] == "needs_confirmation"
    assert drawn.workspace.renders(unfinished=True) == []
    assert len(api.post("/documents/long/finals", json={"confirm": True}).json()["owners"]) == 23


def test_finals_that_await_their_proofs_are_counted(api, drawn, monkeypatch):
    panels = "Page {0}\n" + "".join(f"Panel {n}. View {{0}}.{n}.\n" for n in range(1, 5))
    drawn.load("".join(map(panels.format, range(1, 5))), "short")
    with drawn.workspace.edit("short") as editor:
        editor.change("", {"final_from_proof": True})
    monkeypatch.setenv("ARTIST_KEY", "made up")
    drawn.artist.api_key_env = "ARTIST_KEY"
    refusal = api.post("/documents/short/finals").json()["detail"]
    api.post("/documents/short/finals", json={"confirm": True})
    assert f"takes {len(drawn.drain())} runs on artist" in refusal
