"""A script's words stay words at a diffusion server, and a person's own syntax still works."""

from dataclasses import replace

import pytest
from support.pilot import import_script
from support.servers.outputs import label_of

from cueline import ROOT
from cueline.apps.storyboard import release_0_1
from cueline.apps.storyboard.kind import SHOT, STORYBOARD
from cueline.apps.storyboard.recipes import frame
from cueline.engines.prompt_syntax import COMFYUI, WEB_UI, escaped_prompt
from cueline.testing import ScriptedEngine, Stepper


@pytest.mark.parametrize(
    ("words", "web_ui", "comfyui"),
    [
        ("Office, 11:45.", "Office, 11:45, ", "Office, 11:45."),
        ("It (reads 10:30) now.", r"It \(reads 10:30\) now.", r"It \(reads 10:30\) now."),
        ("BLACK AND WHITE BREAK.", "BLACK and WHITE break.", "BLACK AND WHITE BREAK."),
        ("[a|b] c\\d", r"\[a|b\] c\\d", "[a|b] c\\d"),
        ("Cop #2 <lora:x>.", "Cop No. 2  lora:x .", "Cop #2 <lora:x>."),
        ("embedding:x", "embedding:x", "embedding :x"),
    ],
)
def test_each_servers_syntax_is_escaped(words, web_ui, comfyui):
    params = {"prompt": words, "plain": [[0, len(words)]]}
    assert [escaped_prompt(params, each) for each in (WEB_UI, COMFYUI)] == [web_ui, comfyui]


@pytest.mark.parametrize("name", ["forge", "comfyui"])
def test_only_a_style_and_a_prompt_keep_their_syntax(serve, open_workspace, name):
    workspace, service = open_workspace(), serve(name)
    import_script(workspace, "INT. BED AND BREAKFAST\n\nA clock (10:30).\n\nA door.\n")
    with workspace.edit("pilot") as editor:
        editor.change(ROOT, {"style": "(ink:1.2)", "negative": "(blur:2)"})
        editor.change("scene 1 shot 1", {"framing": "Wide"})
        editor.change("scene 1 shot 2", {"framing": "Wide", "prompt": "(red:1.4)  door"})
    shots = workspace.document("pilot").children()[0].children()
    place = "Interior, bed and breakfast."
    assert [label_of(service.render(params=frame(shot).params)) for shot in shots] == [
        rf"(ink:1.2). Wide. A clock \(10:30\). {place}",
        rf"(ink:1.2). Wide. (red:1.4) door. {place} A clock \(10:30\).",
    ]


def test_a_take_from_before_the_escapes_stays_fresh(open_workspace):
    old_frame = replace(SHOT.slots["frame"], recipe=release_0_1.frame, earlier=())
    old_shot = replace(SHOT, slots={**SHOT.slots, "frame": old_frame})
    old_kind = replace(STORYBOARD, items=[old_shot if e is SHOT else e for e in STORYBOARD.items])
    released = open_workspace(kinds=[old_kind], engines={"artist": ScriptedEngine("image")})
    with released.edit("pilot", old_kind) as editor:
        scene = editor.add("scene", {"heading": "INT. HALL - 11:45"}).id
        shot = editor.add("shot", {"description": "A clock (10:30)."}, parent=scene).id
        slot = editor.render(shot, "frame")
    assert Stepper(released).drain() == 1

    workspace = open_workspace()
    assert "plain" in frame(workspace.document("pilot").item(shot)).params
    assert workspace.status(slot).state == "ready"
