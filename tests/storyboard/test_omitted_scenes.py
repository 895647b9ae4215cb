import pytest

SCRIPT = """INT. HALL - DAY #1#

Ada waits.

.OMITTED #2#

EXT. ROOF - DAY #3#

.OMITTED #4#

FADE OUT.
"""


@pytest.mark.parametrize("suffix", ["fountain", "fdx", "csv"])
def test_an_omitted_scene_keeps_its_number_and_is_not_filmed(open_workspace, tmp_path, suffix):
    workspace, script = open_workspace(), tmp_path / "film.fountain"
    script.write_text(SCRIPT)
    workspace.import_file(script)
    workspace.export("film", tmp_path / f"back.{suffix}")
    workspace.import_file(tmp_path / f"back.{suffix}", name="film")
    scenes = workspace.document("film").root.children()
    assert [(e["number"], len(e.children())) for e in scenes] == [
        ("1", 1),
        ("2", 0),
        ("3", 1),
        ("4", 0),
    ]
    assert scenes[2].children()[0]["fade_out"]
