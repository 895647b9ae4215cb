import json
from xml.etree import ElementTree

import pytest
from support.pilot import DOOR

STAGING = f"/documents/pilot/items/{DOOR}/staging"


def shapes(response):
    assert response.headers["content-type"] == "image/svg+xml"
    assert response.headers["content-security-policy"] == "default-src 'none'; sandbox"
    return {each.tag.partition("}")[2] for each in ElementTree.fromstring(response.text).iter()}


def test_the_route_says_who_is_in_frame(api, workspace):
    name = workspace.document("pilot").children("cast")[0]["name"]
    api.post(STAGING, json={"typed": f"close-up on {name}, {name} kneels"}).raise_for_status()
    told = api.get(STAGING).json()
    [seen] = told["figures"]
    left, top, width, height = seen["head"]
    assert (told["size"], seen["character"], seen["pose"]) == ("close-up", name, "kneel")
    assert seen["facing"] in ("left", "right", "camera")
    assert 0 < left < left + width < 1
    assert 0 < top < top + height < 1


def test_drawings_are_inert_whatever_the_script_says(api, workspace):
    with workspace.edit("pilot") as editor:
        heading = "INT. <script>alert(1)</script> - DAY"
        editor.change(editor.item(DOOR).parent, {"heading": heading})
    for url in (f"{STAGING}/frame", f"{STAGING}/plan", "/stage/portrait"):
        found = shapes(api.get(url))
        assert "path" in found
        assert "script" not in found


def test_another_angle_is_drawn_without_being_stored(api):
    plain = api.get(f"{STAGING}/frame").text
    high = api.get(f"{STAGING}/frame", params={"camera": json.dumps({"angle": "overhead"})})
    assert high.text != plain == api.get(f"{STAGING}/frame").text
    assert api.post(STAGING, json={"camera": {"angle": "overhead"}}).json()["frame"] == high.text


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("/documents/pilot/items/scene 1/staging", {}),
        (f"/documents/pilot/items/{DOOR}/look", {}),
        (f"{STAGING}/frame", {"camera": "[1]"}),
        (f"{STAGING}/frame", {"camera": '{"people": 3}'}),
        ("/stage/portrait", {"look": '{"colour": "\\"/><script>"}'}),
        ("/stage/portrait", {"look": '{"hair": "snakes"}'}),
        ("/stage/portrait", {"stance": "fly"}),
    ],
)
def test_bad_input_is_refused(api, route, query):
    assert api.get(route, params=query).json()["code"] == "invalid_input"
