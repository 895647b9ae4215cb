import pytest

from cueline.apps.portos.owners import decoded_id
from cueline.errors import NeedsConfirmation
from cueline.testing import Stepper

BOARD, COMIC, VOLUME = "tides-1-pier", "tides-1-pier-comic", "tides-volume-1"
SHOTS, PAGES = "pipeline:iss:storyboards", "pipeline:iss:comicPages"


def fill(portos, held):
    """A library in which the one slot called `held` holds the job `j`."""

    def job(name):
        return "j" if name == held else None

    def sheet(name):
        images = {f"{v}Image": {"jobId": job(f"{name} {v}")} for v in ("proof", "final")}
        return {"script": name, "rawText": name, "imageJobId": job(f"old {name}"), **images}

    def shot(shot_id, name):
        return {"id": shot_id, "description": name, "startFrameJobId": job(name)}

    scenes = [
        {"id": "a:b", "shots": [shot("s", "first"), shot("é 1", "second")]},
        {"id": "twin", "shots": [shot("s", "elder twin")]},
        {"id": "twin", "shots": [shot("s", "younger twin")]},
        {"shots": [shot(None, "unstamped")]},
        {"id": "50%", "shots": [shot("s", "percent")]},
        {"id": "whole", "description": "Gulls.", "imageJobId": job("still")},
    ]
    scenes[-1]["sceneVideoJobId"] = job("video")
    panels = [{"description": "Rain.", "imageJobId": job("panel")}]
    comic = {"cover": sheet("cover"), "backCover": sheet("back")}
    portos.issue(scenes=scenes, comic=comic | {"pages": [{"panels": panels}, sheet("page")]})
    portos.series(
        seasons=[{"id": "sea", "number": 1, "cover": sheet("volume"), "backCover": sheet("spine")}]
    )


def slots_with_takes(studio):
    return [
        f"{name}/{item.id}/{slot}"
        for name in studio.names()
        for item in studio.document(name).root.walk()
        for slot in item.spec.slots
        if item.takes(slot)
    ]


def asked(studio):
    return ["/".join(render.address) for render in studio.renders() if not render.implied]


OWNERS = [
    (f"{SHOTS}:scene0:shot1", "second", f"{BOARD}/a:b.é 1/frame"),
    (f"{SHOTS}:scene0:shot1:sid:tid", "second", f"{BOARD}/a:b.é 1/frame"),
    (f"{SHOTS}:scene4:shot0:sida%3Ab:tid%C3%A9%201", "second", f"{BOARD}/a:b.é 1/frame"),
    (f"{SHOTS}:scene4:shot1:sida%3Ab:tid", "second", f"{BOARD}/a:b.é 1/frame"),
    (f"{SHOTS}:scene0:shot9:sid:tids", "first", f"{BOARD}/a:b.s/frame"),
    (f"{SHOTS}:scene2:shot0:sidtwin:tids", "younger twin", f"{BOARD}/scene-03.s/frame"),
    (f"{SHOTS}:scene0:shot0:sidtwin:tids", "elder twin", f"{BOARD}/twin.s/frame"),
    (
        f"{SHOTS}:scene0:shot5:sidscene-04:tidshot-01",
        "unstamped",
        f"{BOARD}/scene-04.shot-01/frame",
    ),
    (f"{SHOTS}:scene0:shot0:sid50%:tids", "percent", f"{BOARD}/50%.s/frame"),
    (f"{SHOTS}:scene5", "still", f"{BOARD}/whole.shot-01/frame"),
    (f"{SHOTS}:scene0:sidwhole", "still", f"{BOARD}/whole.shot-01/frame"),
    (SHOTS, "still", f"{BOARD}/whole.shot-01/frame"),
    (PAGES, "panel", f"{COMIC}/page-01.panel-01/proof"),
    (f"{PAGES}:cover", "cover proof", f"{COMIC}/front-cover/proof"),
    (f"{PAGES}:cover", "old cover", f"{COMIC}/front-cover/proof"),
    (f"{PAGES}:cover:proof", "cover proof", f"{COMIC}/front-cover/proof"),
    (f"{PAGES}:cover:final", "cover final", f"{COMIC}/front-cover/final"),
    (f"{PAGES}:backCover", "back proof", f"{COMIC}/back-cover/proof"),
    (f"{PAGES}:backCover:final", "back final", f"{COMIC}/back-cover/final"),
    (f"{PAGES}:page1", "page proof", f"{COMIC}/page-02/proof"),
    (f"{PAGES}:page1:final", "page final", f"{COMIC}/page-02/final"),
    (f"{PAGES}:page1:final", "old page", f"{COMIC}/page-02/final"),
    ("pipeline:season:ser:sea:cover:proof", "volume proof", f"{VOLUME}/front-cover/proof"),
    ("pipeline:season:ser:sea:backCover:final", "spine final", f"{VOLUME}/back-cover/final"),
]


@pytest.mark.parametrize(("owner", "held", "slot"), OWNERS)
def test_an_owner_leads_to_its_slot(portos, studio, owner, held, slot):
    fill(portos, held)
    portos.job("j", owner, "running")
    assert [report.notes for report in portos.run()] == [[], [], []]
    assert (asked(studio), slots_with_takes(studio)) == ([slot], [])

    studio.cancel()
    portos.job("j", owner, "completed")
    portos.run()
    assert slots_with_takes(studio) == [slot]


@pytest.mark.parametrize("owner", [f"{SHOTS}:scene5", f"{SHOTS}:scene0:sidwhole"])
def test_an_unfinished_scene_video_is_asked_for_as_a_clip(portos, studio, owner):
    fill(portos, "video")
    portos.job("j", owner, "queued", kind="video")
    portos.run()
    assert asked(studio) == [f"{BOARD}/whole/clip"]


def test_an_unfinished_job_is_rendered_here(portos, studio):
    fill(portos, "first")
    portos.job("j", f"{SHOTS}:scene0:shot0", "queued")
    portos.run()
    Stepper(studio).drain()
    assert slots_with_takes(studio) == [f"{BOARD}/a:b.s/frame"]


GONE = {
    "a scene's id never falls back to its position": f"{SHOTS}:scene0:shot0:siddeleted:tids",
    "nor does a shot's": f"{SHOTS}:scene0:shot0:sida%3Ab:tiddeleted",
    "the target holds another job": f"{SHOTS}:scene0:shot1",
    "past the last scene": f"{SHOTS}:scene9:shot0:sid:tids",
    "past the last page": f"{PAGES}:page7:proof",
    "no such issue": "pipeline:other:storyboards:scene0:shot0",
    "no such season": "pipeline:season:ser:other:cover:proof",
    "no known form": "pipeline:iss:audio:line3",
}


def test_jobs_whose_target_is_gone_are_listed_and_skipped(portos, studio):
    fill(portos, "first")
    for status in ("queued", "completed"):
        for why, owner in GONE.items():
            portos.job("j", owner, status)
            assert f"job j was skipped: {owner}" in "".join(portos.run()[-1].notes), why
            assert (asked(studio), slots_with_takes(studio)) == ([], []), why


@pytest.mark.parametrize("status", ["failed", "canceled"])
def test_a_job_that_ended_badly_leaves_its_slot_empty(portos, studio, status):
    fill(portos, "first")
    portos.picture("j.png")
    portos.job("j", f"{SHOTS}:scene0:shot0", status)
    portos.job("k", "image-gen:gallery")
    assert portos.run()[-1].notes == []
    assert (asked(studio), slots_with_takes(studio)) == ([], [])


@pytest.mark.parametrize("encoded", ["%", "a%20b%zz", "%E0%A4%A", "%FF"])
def test_a_malformed_escape_stays_as_it_is(encoded):
    assert decoded_id(encoded) == encoded


def test_queued_jobs_come_under_the_spending_rule(portos, studio, monkeypatch):
    monkeypatch.setenv("BRUSH_KEY", "made-up")
    studio.roster()["brush"].engine.api_key_env = "BRUSH_KEY"
    # Neither document is over the limit by itself.
    for issue in ("one", "two"):
        shots = [
            {"id": f"s{n}", "description": f"{issue} {n}", "startFrameJobId": f"{issue}-{n}"}
            for n in range(11)
        ]
        portos.issue(issue, scenes=[{"id": "a", "shots": shots}])
        for n in range(11):
            portos.job(f"{issue}-{n}", f"pipeline:{issue}:storyboards:scene0:shot{n}", "queued")
    portos.series()
    with pytest.raises(NeedsConfirmation, match="22 runs on brush"):
        portos.run()
    assert len(portos.run(dry_run=True)) == 2
    assert (studio.names(), studio.renders()) == ([], [])
    portos.run(confirm=True)
    assert len(asked(studio)) == 22
    assert all(report.unchanged for report in portos.run())
