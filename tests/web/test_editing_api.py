from concurrent.futures import ThreadPoolExecutor

import pytest
from support.notes import add_notes
from support.pilot import CLOCK, DOOR, GATE, LINE, RAIN, import_script, order, picture

from cueline.core.renders.status import item_json

PILOT = "/documents/pilot"
BOTH_DATABASES = pytest.mark.parametrize("database", [None, "postgresql"])


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    return response.status_code, response.json()["code"]


def test_a_document_is_the_tree_that_show_prints(api, workspace):
    assert api.get(PILOT).json() == item_json(workspace.document("pilot").root)


@pytest.mark.parametrize(
    ("item", "slot", "absent"), [("scene-02", "clip", "scene 9"), (DOOR, "frame", "shot-99")]
)
def test_a_deleted_target_is_409_an_unknown_one_404_and_neither_leaves_a_render(
    api, workspace, item, slot, absent
):
    api.delete(f"{PILOT}/items/{item}").raise_for_status()
    for target, expected in [(item, (409, "stale_target")), (absent, (404, "not_found"))]:
        at = f"{PILOT}/items/{target}"
        answers = [
            api.post(f"{at}/slots/{slot}/render"),
            api.post(f"{PILOT}/render", json={"under": [CLOCK, target]}),
            api.patch(at, json={"fields": {"number": "1"}}),
            api.post(f"{at}/move", json={"before": None}),
            api.post(f"{at}/slots/{slot}/takes", content=picture()),
            api.delete(at),
        ]
        assert {refusal(answer) for answer in answers} == {expected}
    assert workspace.renders() == []


def test_a_write_by_position_answers_with_the_id_and_where_it_landed(api, workspace):
    moved = api.post(f"{PILOT}/items/scene 1 shot 1/move", json={"before": GATE}).json()
    assert (moved["id"], moved["parent"], moved["position"]) == (DOOR, "scene-02", 2)
    assert order(workspace) == [[CLOCK], [RAIN, DOOR, GATE]]


def test_a_version_guards_the_item_and_an_expected_value_only_its_field(api):
    def change(**body):
        return api.patch(f"{PILOT}/items/{RAIN}", json=body)

    assert change(fields={"notes": "mine"}, version=1).json()["version"] == 2
    assert refusal(change(fields={"camera": "pan"}, version=1)) == (409, "conflict")
    assert change(fields={"camera": "pan"}, expected={"camera": ""}).is_success
    assert refusal(change(fields={"notes": "yours"}, expected={"notes": ""})) == (409, "conflict")
    assert change(fields={"notes": "mine"}, expected={"notes": ""}).is_success
    assert refusal(change(fields={"notes": "x"}, verison=1)) == (422, "invalid_input")


def test_a_batch_is_made_whole_or_not_at_all(api, workspace):
    edits = [
        {"op": "add", "kind": "shot", "id": "new", "before": CLOCK},
        {"op": "move", "item": LINE, "parent": "new"},
        {"op": "render", "item": "new", "slot": "frame"},
    ]
    refused = api.post(f"{PILOT}/edits", json={"edits": [*edits, {"op": "delete", "item": "no"}]})
    assert refusal(refused) == (404, "not_found")
    assert (order(workspace)[0], workspace.renders()) == ([DOOR, CLOCK], [])

    api.post(f"{PILOT}/edits", json={"edits": edits}).raise_for_status()
    assert workspace.document("pilot").item(LINE).parent_id == "new"
    assert [render.owner for render in workspace.renders()] == ["pilot/new/frame"]


@BOTH_DATABASES
def test_a_request_sent_again_with_its_key_is_made_once(api, workspace):
    def add(description):
        body = {"kind": "shot", "parent": "scene-02", "fields": {"description": description}}
        return api.post(f"{PILOT}/items", json=body, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(4) as pool:
        (only,) = {answer.json()["id"] for answer in pool.map(add, ["Thunder."] * 4)}
    assert order(workspace)[1] == [RAIN, GATE, only]
    assert refusal(add("Other words.")) == (422, "invalid_input")


def test_a_key_is_forgotten_after_two_days_and_not_spent_by_a_refusal(api, workspace, clock):
    workspace.store.database.clock = clock

    def create(name):
        return api.post("/documents", json={"name": name}, headers={"Idempotency-Key": "k"})

    assert refusal(create("pilot")) == (409, "conflict")
    assert create("one").status_code == 201
    clock.advance(86400)
    assert create("one").status_code == 201
    clock.advance(86400)
    assert create("two").status_code == 201


def test_takes_are_added_to_picked_and_unpinned(api, stepper):
    slot = f"{PILOT}/items/{DOOR}/slots/frame"
    for key in "aab":
        api.post(f"{slot}/render", json={"new_take": True}, headers={"Idempotency-Key": key})
        stepper.drain()
    first, second = (take["sha256"] for take in api.get(slot).json()["all_takes"])
    picked = api.put(f"{slot}/pin", json={"sha256": first}).json()
    assert (picked["take"]["sha256"], picked["pinned"]) == (first, True)
    assert api.delete(f"{slot}/pin").json()["take"]["sha256"] == second


def test_a_users_own_kind_is_described_edited_and_uploaded_to(api, workspace):
    add_notes(workspace, "a b?#%", name="é %2F", ask=None)
    note = "/documents/é%20%252F/items/a%20b%3F%23%25"
    assert api.get("/kinds/notes").json()["items"]["note"]["fields"]["stars"] == {"type": "integer"}
    assert refusal(api.patch(note, json={"fields": {"stars": "many"}})) == (422, "invalid_input")
    uploaded = api.post(f"{note}/slots/words/takes", content="café\r\n".encode("utf-16")).json()
    assert uploaded["take"]["text"] == "café\n"
    assert refusal(api.get("/documents/é%20%252F/timeline")) == (422, "invalid_input")


def test_part_of_a_document_is_read_with_its_lists_and_what_was_deleted(api):
    api.delete(f"{PILOT}/items/{CLOCK}")
    query = {"id": ["scene-02", LINE, "unknown"], "below": 1}
    scene, line, shot = api.get(f"{PILOT}/items", params=query).json()["items"]
    assert scene["children"] == {"items": [RAIN, GATE]}
    assert (line["deleted"], shot["id"]) == (True, RAIN)


def all_pages(api, path, **query):
    page = api.get(path, params=query).json()
    rest = all_pages(api, path, **query | {"after": page["next"]}) if page["next"] else []
    return page["results"] + rest


@BOTH_DATABASES
def test_lists_are_paged_and_summaries_count_what_lives(api, workspace, stepper):
    for name in ("Zed", "alpha"):
        import_script(workspace, name=name)
    api.delete(f"{PILOT}/items/scene-02")
    asked = api.post(f"{PILOT}/render").json()["owners"]
    while not workspace.document("pilot").item(DOOR).take("frame"):
        stepper.step()

    *others, pilot = all_pages(api, "/documents", limit=2)
    assert [each["name"] for each in others] == ["Zed", "alpha"]
    assert pilot["counts"] == {"scene": 1, "shot": 2, "line": 1, "character": 1, "location": 1}
    assert pilot["thumbnail"] == workspace.document("pilot").item(DOOR).take("frame").sha256
    assert sum(pilot["progress"].values()) == len(asked)
    assert sorted(each["owner"] for each in all_pages(api, "/renders", limit=2)) == sorted(asked)
    assert pilot["progress"].pop("failed") == 0
    for state, count in pilot["progress"].items():
        assert len(all_pages(api, "/renders", state=state)) == count > 0


def test_many_runs_on_a_paid_engine_need_confirming(api, workspace, painter, monkeypatch):
    monkeypatch.setenv("PAINTER_KEY", "secret")
    painter.api_key_env = "PAINTER_KEY"
    import_script(workspace, "".join(f"INT. ROOM {n}\n\nStep {n}.\n\n" for n in range(21)), "long")
    assert refusal(api.post("/documents/long/render")) == (409, "needs_confirmation")
    costs = api.post("/documents/long/render", json={"dry_run": True}).json()["costs"]
    cost = {"capability": "image", "engine": "painter", "runs": 21, "paid": True, "seconds": None}
    assert cost in costs
    assert workspace.renders() == []
    assert len(api.post("/documents/long/render", json={"confirm": True}).json()["owners"]) == 42


def test_a_batch_of_render_edits_needs_confirming(api, workspace, painter, monkeypatch):
    monkeypatch.setenv("PAINTER_KEY", "secret")
    painter.api_key_env = "PAINTER_KEY"
    import_script(workspace, "".join(f"INT. ROOM {n}\n\nStep {n}.\n\n" for n in range(21)), "long")
    edits = [{"op": "render", "item": f"scene {n} shot 1", "slot": "frame"} for n in range(1, 22)]
    refused = api.post("/documents/long/edits", json={"edits": edits})
    assert (refusal(refused), workspace.renders()) == ((409, "needs_confirmation"), [])
    assert api.post("/documents/long/edits", json={"edits": edits, "confirm": True}).is_success


def test_the_timeline_has_each_take_at_its_time(api, stepper):
    api.patch(f"{PILOT}/items/{DOOR}", json={"fields": {"seconds": 3}})
    api.post(f"{PILOT}/render")
    stepper.drain()
    timeline = api.get(f"{PILOT}/timeline").json()
    assert [(shot["item"], shot["start"]) for shot in timeline["shots"][:2]] == [
        (DOOR, 0),
        (CLOCK, 3),
    ]
    (line,) = (speech for speech in timeline["speeches"] if speech["speaker"] == "ADA")
    assert (line["start"], line["seconds"]) == (4.25, 1)
    assert api.get(f"/media/{line['media']}").headers["content-type"] == "audio/wav"


def test_health_and_metrics(api, url, workspace, stepper):
    workspace.render("pilot", only="2")
    stepper.start()
    assert api.get("/health").json() == {"status": "ok"}
    metrics = api.get(f"{url}/metrics").text
    assert 'cueline_renders{state="running"} 2.0' in metrics
    assert 'cueline_request_seconds_count{route="check_health",status="200"} 1.0' in metrics
