"""The history shows what a person wrote, and none of Cueline's own notes."""

from support.imports import put


def test_a_panel_is_named_by_its_description(workspace, tmp_path):
    workspace.import_file(put(tmp_path / "ebb.txt", "Page 1\nPanel 1 (wide). Dry sand.\n"))
    with workspace.edit("ebb") as editor:
        editor.change("page-01.panel-01", {"size": "large"})
    undone = workspace.history("ebb").undo().summary
    assert undone == "Undid: Changed the size of the panel “Dry sand.”"


def test_a_comparison_leaves_out_what_was_inferred(workspace, tmp_path):
    script = "INT. HALL - DAY\n\nAnn sits by the window.\n"
    workspace.import_file(put(tmp_path / "film.fountain", script))
    workspace.history("film").name_version("first")
    script += "\nEXT. LANE - DAY\n\nRain.\n\nBOB\nHello.\n"
    workspace.import_file(put(tmp_path / "film.fountain", script))
    (bob,) = [each for each in workspace.history("film").diff("first") if each.kind == "character"]
    assert workspace.document("film").item(bob.item)["inferred"]
    assert "name" in bob.fields and "inferred" not in bob.fields
