import csv

from support.boards import Board


def test_a_shot_list_has_the_locked_numbers_and_comes_back_unchanged(open_workspace, tmp_path):
    board = Board(open_workspace())
    board.save("INT. HALL - DAY\n\nRain falls on the glass roof.\n\nDust hangs in the light.\n")
    board.change("", lock_numbers=True)
    with board.edit() as editor:
        editor.add("shot", parent="scene 1", before="scene 1 shot 2")
    before = [shot.fields for shot in board.all("shot")]

    board.workspace.export("film", listed := tmp_path / "shots.csv")
    rows = csv.DictReader(listed.read_text(encoding="utf-8-sig").splitlines())
    assert [row["Shot number"] for row in rows] == ["1", "1A", "2"]
    board.workspace.import_file(listed, name="film")
    assert [shot.fields for shot in board.all("shot")] == before
