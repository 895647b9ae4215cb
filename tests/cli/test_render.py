import signal

import av
import pytest
from support.eventually import eventually
from support.servers.openai import OpenAI, error

RENDER = ("render", "film.fountain", "-o", "film.mp4")


def said(server):
    return [request.json["input"] for request in server.sent("/speech")]


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_script_becomes_a_film_with_real_voices(cueline, tmp_path):
    assert "3 scenes, 4 shots, 3 lines" in cueline(*RENDER).stdout
    with av.open(tmp_path / "film.mp4") as film:
        assert (film.streams.video[0].name, film.streams.audio[0].name) == ("h264", "aac")
        assert max(abs(frame.to_ndarray()).max() for frame in film.decode(audio=0)) > 0.1
    line = cueline.json("show", "film")["items"][0]["items"][0]["items"][0]
    assert line["slots"]["voice"]["take"]["seconds"] > 0.5
    cueline("check", "--deep")


def test_only_what_changed_is_done_again(cueline, server, tmp_path):
    cueline(*RENDER)
    first = said(server)
    assert "up to date" in cueline(*RENDER).stdout
    (tmp_path / "film.mp4").write_text("overwritten")
    assert "edited since" in cueline(*RENDER, status=1).stderr
    assert "Wrote" in cueline("render", "film", "-o", "film.mp4", "--force").stdout

    rewrite(tmp_path / "film.fountain", "under the mat", "**behind** the $5 clock")
    printed = cueline(*RENDER).stdout
    assert "changed  scene-01.shot-02.line-01" in printed
    assert "Wrote" in printed
    assert said(server) == [*first, "Look behind the five dollars clock."]


def test_scenes_limit_a_render_and_a_dry_run_asks_for_nothing(cueline, server):
    assert "speech      voice   6" in cueline(*RENDER, "--dry-run").stdout
    assert cueline.json("renders") == cueline.json("show") == []
    cueline(*RENDER, "--scenes", "3")
    assert said(server) == ["Rain fills a bucket."]
    assert "takes are missing" in cueline("export", "film", "-o", "all.mp4", status=1).stderr


def test_a_failure_is_named_and_leaves_the_old_film(cueline, server, tmp_path):
    film = tmp_path / "film.mp4"
    film.write_text("the old film")
    server.faults.append(error(400, "Refused by moderation"))
    printed = cueline(*RENDER, "--force", status=1).stderr
    assert "film/scene-01.shot-01/narration" in printed
    assert "Refused by moderation" in printed
    assert "film.mp4 was not written" in printed
    assert film.read_text() == "the old film"

    assert "1 render" in cueline("retry").stdout
    server.faults.append(error(400, "Refused again"))
    assert "Refused again" in cueline(*RENDER, "--draft", "--force", status=1).stderr
    assert b"ftyp" in film.read_bytes()[:8]


def test_an_export_that_needs_no_voices_is_written_though_one_failed(cueline, server, tmp_path):
    server.faults.append(error(400, "Refused"))
    assert "Refused" in cueline("render", "film.fountain", "-o", "film.csv", status=1).stderr
    assert "Rain fills a bucket." in (tmp_path / "film.csv").read_text()


def test_it_gives_up_on_an_absent_engine_and_waits_for_a_late_one(cueline, server, tmp_path):
    server.crash()
    assert "voice: connection refused" in cueline(*RENDER, "--wait", "0.5", status=1).stderr
    assert not (tmp_path / "film.mp4").exists()
    assert "Cancelled 1 render" in cueline("cancel", "film/scene-03").stdout

    with cueline.running(*RENDER) as (process, printed):
        eventually(lambda: "6 waiting: voice: connection refused" in printed())
        server.start()
        assert process.wait() == 0
    assert {render["attempts"] for render in cueline.json("renders")} == {0}


def test_ctrl_c_keeps_finished_work_and_the_next_run_resumes(cueline, server):
    cueline("render", "film.fountain", "--scenes", "1")
    finished = said(server)
    server.gate.clear()
    with cueline.running(*RENDER) as (process, printed):
        eventually(lambda: server.working)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert "Finished takes are kept" in printed()
    server.gate.set()
    cueline(*RENDER)
    assert [said(server).count(text) for text in finished] == [1, 1, 1]


def test_watch_follows_the_file_and_hand_edits_and_outlives_a_bad_save(cueline, server, tmp_path):
    script, subtitles = tmp_path / "film.fountain", tmp_path / "film.srt"
    whole = script.read_text()
    with cueline.running("render", script, "-o", subtitles, "--watch") as (process, printed):
        eventually(subtitles.exists)
        script.write_text("")
        eventually(lambda: "is empty" in printed())
        script.write_text(whole.replace("the mat", "the rug"))
        eventually(lambda: "the rug" in subtitles.read_text())
        cueline("set", "film", "scene 2 shot 1 line 1", "text=By hand.")
        eventually(lambda: "By hand." in subtitles.read_text())
        assert process.poll() is None
    assert len(said(server)) == 8


def test_watch_takes_up_an_edit_made_during_a_render(cueline, server, tmp_path):
    subtitles = tmp_path / "film.srt"
    cueline("render", "film.fountain", "--scenes", "2")
    server.gate.clear()
    with cueline.running("render", "film", "-o", subtitles, "--watch"):
        eventually(lambda: server.working)
        cueline("set", "film", "scene 2 shot 1 line 1", "text=By hand.")
        server.gate.set()
        eventually(lambda: subtitles.exists() and "By hand." in subtitles.read_text())


def test_a_dry_run_says_what_a_new_draft_would_change(cueline, server, tmp_path):
    cueline("import", "film.fountain")
    before = cueline.json("show", "film")
    rewrite(tmp_path / "film.fountain", "the mat", "the rug")
    assert "1 changed" in cueline(*RENDER, "--dry-run").stdout
    assert cueline.json("show", "film") == before


def test_many_runs_on_an_engine_with_a_key_need_confirming(cueline, server, tmp_path):
    rewrite(tmp_path / "cueline.toml", "model", 'api_key_env = "VOICE_KEY"\nmodel')
    cueline.environment["VOICE_KEY"] = "made-up"
    (tmp_path / "long.fountain").write_text("".join(f"ADA\nLine {n}.\n\n" for n in range(21)))
    assert "21 runs on voice" in cueline("render", "long.fountain", status=1).stderr
    assert said(server) == cueline.json("renders") == []
    cueline("render", "long.fountain", "--yes")
    assert len(said(server)) == 21


def test_a_document_keeps_its_engine_until_switched(cueline, server, tmp_path):
    cueline("render", "film.fountain")
    rewrite(tmp_path / "cueline.toml", '"tts-1"', '"tts-2"\nvoices = ["sage", "nova"]')
    assert "cueline switch film" in cueline("render", "film").stderr
    assert len(said(server)) == 6
    cueline("switch", "film")
    cueline("render", "film")
    asked = {(each.json["model"], each.json["voice"]) for each in server.sent("/speech")[6:]}
    assert asked == {("tts-2", "sage"), ("tts-2", "nova")}


def test_with_no_network_the_missing_voice_is_named(cueline, tmp_path):
    with OpenAI() as hub:
        hub.crash()
        cueline.environment = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
        printed = cueline(*RENDER, "--wait", "0", status=1).stderr
    assert "cannot download the voice en_US-" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["flim.fountain"], "no file or folder 'flim.fountain'"),
        (["flim"], "no document 'flim'"),
        (["film.fountain", "-o", "film.avi"], "End the name in"),
        (["film.fountain", "--scenes", "9"], "scenes 1 to 3"),
    ],
)
def test_a_mistake_is_one_line_and_comes_before_any_render(cueline, server, arguments, message):
    (line,) = cueline("render", *arguments, status=1).stderr.splitlines()
    assert message in line
    assert said(server) == []


def test_a_misspelt_setting_is_named(cueline, tmp_path):
    (tmp_path / "cueline.toml").write_text("[engines.piper]\nconcurency = 2\n")
    assert "Did you mean 'concurrency'?" in cueline(*RENDER, status=1).stderr


def test_a_mistyped_option_is_refused_and_changes_nothing(cueline, server, tmp_path):
    (tmp_path / "list.csv").write_text("Shot,Description,Frames\n1,A door.,50\n")
    refusal = cueline("import", "list.csv", "--option", "fp=25", status=1).stderr
    assert "no option 'fp'. Did you mean 'fps'?" in refusal
    assert cueline.json("show") == []

    render = ("render", "list.csv", "-o", "list.pdf", "--option", "fps=25", "--option")
    assert "Did you mean 'panels'?" in cueline(*render, "panel=4", status=1).stderr
    assert not (tmp_path / "list.pdf").exists()
    cueline(*render, "panels=4")
    assert (tmp_path / "list.pdf").exists()
