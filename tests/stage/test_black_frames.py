import pytest

from cueline.apps.storyboard.breakdown.directions import directed


@pytest.mark.parametrize(
    ("action", "black", "spoken"),
    [
        ("OVER BLACK.", True, ""),
        ("BLACK SCREEN. A bell rings.", True, "A bell rings."),
        ("Black smoke rises.", False, "Black smoke rises."),
        ("BLACKNESS. Ada lights a match.", False, "Ada lights a match."),
    ],
)
def test_over_black_is_obeyed_and_not_read(open_workspace, tmp_path, action, black, spoken):
    workspace, script = open_workspace(), tmp_path / "dark.fountain"
    script.write_text(f"INT. HALL - DAY\n\n{action}\n\nADA (V.O.)\nWell?\n")
    workspace.import_file(script)
    frame = workspace.stage("dark", "scene 1 shot 1").view().frame()
    assert frame.endswith('fill="#000"/></svg>') == black
    assert directed(action).spoken == spoken
