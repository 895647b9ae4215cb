import io
from dataclasses import replace
from urllib.parse import unquote

import pytest
from PIL import Image
from support.eventually import eventually
from support.pilot import DOOR, SCRIPT, import_script, picture

FRAME = f"/documents/pilot/items/{DOOR}/slots/frame"


def send(api, *files, **form):
    return api.post("/imports", files=[("file", each) for each in files], data=form)


def export(api, name="pilot", **request):
    job = api.post(f"/documents/{name}/exports", json=request).json()["id"]
    eventually(lambda: api.get(f"/exports/{job}").json()["state"] != "running")
    return api.get(f"/exports/{job}/file")


def test_media_is_served_in_ranges_and_scaled_on_request(api):
    data = picture(size=(1600, 900))
    sha256 = api.post(f"{FRAME}/takes", content=data).json()["take"]["sha256"]
    part = api.get(f"/media/{sha256}", headers={"Range": "bytes=4-9"})
    assert (part.status_code, part.content) == (206, data[4:10])
    small = api.get(f"/media/{sha256}", params={"width": 320})
    assert Image.open(io.BytesIO(small.content)).size == (320, 180)


@pytest.mark.parametrize(
    "content", [b"<svg xmlns='http://www.w3.org/2000/svg'/>", b"<html>", picture()[:60], b""]
)
def test_an_upload_that_is_no_picture_is_refused_and_not_kept(api, workspace, content):
    answer = api.post(f"{FRAME}/takes", content=content, headers={"Content-Type": "image/png"})
    assert (answer.status_code, answer.json()["code"]) == (422, "invalid_input")
    assert list(workspace.store.files.listing()) == []


@pytest.mark.parametrize("claimed", ["image/svg+xml", "image/png, text/html"])
def test_a_take_is_never_served_as_a_page_whatever_its_record_says(api, workspace, claimed):
    media = replace(workspace.keep(picture()), media_type=claimed)
    with workspace.edit("pilot") as editor:
        editor.upload(DOOR, "frame", media)
    headers = api.get(f"/media/{media.sha256}").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["x-content-type-options"] == "nosniff"


def test_an_upload_creates_then_updates_and_leaves_no_file(api, workspace):
    (first,) = send(api, ("Zoë's cut.fountain", SCRIPT.encode("utf-16"))).json()
    (second,) = send(api, ("Zoë's cut.fountain", SCRIPT.replace("Rain", "Hail").encode())).json()
    assert (first["name"], first["created"]) == ("Zoë's cut", True)
    assert second["changed"] == ["scene-02.shot-01"]
    assert list(workspace.state.glob("upload-*")) == []


def test_pictures_alone_become_a_board_named_for_their_folder(api):
    files = [(f"heist/{n}.png", picture(colour)) for n, colour in enumerate(["red", "blue"])]
    (report,) = send(api, *files).json()
    shots = api.get(f"/documents/{report['name']}/timeline").json()["shots"]
    assert report["name"] == "heist"
    assert [api.get(f"/media/{shot['media']}").content for shot in shots] == [f[1] for f in files]


@pytest.mark.parametrize(
    "name", ["../out.fountain", "..\\out.fountain", "x" * 300 + ".txt", "a.postgresql", "a.folder"]
)
def test_a_file_name_cannot_point_anywhere(api, workspace, name):
    assert send(api, (name, SCRIPT.encode())).status_code == 422
    assert workspace.names() == ["pilot"]


def test_a_shot_list_reads_what_came_with_it_and_nothing_of_the_servers(api, workspace):
    private = workspace.folder / "private.png"
    private.write_bytes(picture("green"))

    def send_naming(image):
        rows = f"Description,Image\nOne,{image}\n".encode()
        return send(api, ("list.csv", rows), ("sent.png", picture("blue")))

    for outside in (private, "../../../private.png"):
        assert "outside the folder" in send_naming(outside).json()["detail"]
    send_naming("sent.png").raise_for_status()
    (shot,) = api.get("/documents/list/timeline").json()["shots"]
    assert api.get(f"/media/{shot['media']}").content == picture("blue")


def test_a_download_is_named_for_its_document_whatever_that_is_called(api, workspace):
    import_script(workspace, name='é"; x=<1>')
    answer = export(api, 'é"; x=<1>', format="srt", draft=True)
    assert "Is anyone home?" in answer.text
    assert unquote(answer.headers["content-disposition"]).endswith("utf-8''é_; x=_1_.srt")


def test_an_export_that_cannot_be_made_says_why(api):
    assert "takes are missing" in export(api, format="wav").json()["detail"]
    assert "files beside it" in export(api, format="otio", draft=True).json()["detail"]
    assert api.post("/documents/pilot/exports", json={"format": "exe"}).status_code == 422


def test_an_export_is_started_once_for_a_key_and_old_ones_make_room(api, workspace, monkeypatch):
    monkeypatch.setattr("cueline.web.exports.KEPT_EXPORTS", 2)
    request = {"json": {"format": "csv"}, "headers": {"Idempotency-Key": "k"}}
    (job,) = {api.post("/documents/pilot/exports", **request).json()["id"] for _ in range(2)}
    eventually(lambda: api.get(f"/exports/{job}/file").is_success)
    assert all(export(api, format="csv").is_success for _ in range(2))
    assert api.get(f"/exports/{job}").status_code == 404
    assert len(list(workspace.state.glob("exports-*/*/*"))) == 2
