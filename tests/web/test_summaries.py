import pytest
from support.notes import NOTES


@pytest.mark.parametrize("database", [None, "postgresql"])
def test_counts_leave_out_all_that_is_inside_a_deleted_item(workspace, api):
    with workspace.edit("doc", NOTES) as editor:
        for section in "ab":
            editor.add("section", id=section)
            for note in "123":
                editor.add("note", id=section + note, parent=section)
        for gone in ("a1", "b1", "b"):
            editor.delete(gone)
    listed = {each["name"]: each for each in api.get("/documents").json()["results"]}
    assert listed["doc"]["counts"] == {"section": 1, "note": 2}
