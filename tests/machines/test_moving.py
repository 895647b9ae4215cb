import json

import pytest
from support.cluster import Cluster
from support.notes import add_notes
from support.studio import Painter, picture_of

from cueline.core.events import event_bounds
from cueline.core.renders.status import item_json
from cueline.deploy.move_store import move_workspace
from cueline.errors import ConfigError, Conflict, InvalidInput, StoreUnavailable
from cueline.testing import Stepper


@pytest.fixture
def reopen(open_workspace):
    return lambda **settings: open_workspace(engines={"painter": Painter()}, **settings)


@pytest.fixture
def half_rendered(reopen):
    workspace = reopen()
    add_notes(workspace, "rain", "wind", "snow", ask="picture")
    stepper = Stepper(workspace)
    stepper.step()
    stepper.close()
    return workspace


def tree(workspace):
    return item_json(workspace.document("doc").root)


def last_event(workspace):
    with workspace.read() as view:
        return event_bounds(view.transaction)[1]


def test_a_workspace_moves_out_and_back_with_its_unfinished_renders(
    half_rendered, reopen, postgres, bucket, tmp_path
):
    (tmp_path / "cueline.toml").write_text("# Mine\n[station]\n")
    before, events = tree(half_rendered), last_event(half_rendered)
    assert move_workspace(half_rendered, postgres.new_database(), bucket).files == 1
    assert "# Mine" in (tmp_path / "cueline.toml").read_text()

    away = reopen()
    assert (away.sql.dialect.name, away.store.files.location) == ("postgresql", bucket)
    assert (tree(away), last_event(away)) == (before, events)
    stepper = Stepper(away)
    assert stepper.step()
    stepper.close()
    before = tree(away)
    assert move_workspace(away, None, None).files == 2

    home = reopen()
    assert (home.sql.dialect.name, tree(home)) == ("sqlite", before)
    assert Stepper(home).drain() == 1
    assert home.gc(grace_seconds=0).files == 0
    assert home.check(deep=True) == []
    for note in home.document("doc").children():
        assert home.path(note.take("picture")).read_bytes() == picture_of(note.id)


def test_the_old_store_takes_no_more_edits(half_rendered, reopen, postgres, tmp_path):
    move_workspace(half_rendered, postgres.new_database(), None)
    with pytest.raises(StoreUnavailable, match="has been moved"):
        add_notes(half_rendered, "hail")
    assert reopen().check(deep=True) == []
    (tmp_path / "cueline.toml").unlink()
    with pytest.raises(ConfigError, match="has been moved"):
        reopen()


def test_a_move_that_cannot_be_right_changes_nothing(half_rendered, reopen, postgres, tmp_path):
    taken = postgres.new_database()
    add_notes(reopen(folder=tmp_path / "other", database=taken), "theirs")
    with pytest.raises(Conflict, match="already holds documents"):
        move_workspace(half_rendered, taken, None)
    with pytest.raises(InvalidInput, match="there already"):
        move_workspace(half_rendered, None, None)

    take = half_rendered.document("doc").item("rain").take("picture")
    half_rendered.path(take).write_bytes(b"damaged")
    with pytest.raises(StoreUnavailable, match="lost or damaged"):
        move_workspace(half_rendered, postgres.new_database(), "elsewhere")

    Stepper(half_rendered).start()
    with pytest.raises(Conflict, match="Stop the workers"):
        move_workspace(half_rendered, postgres.new_database(), None)
    assert not (tmp_path / "cueline.toml").exists()
    add_notes(half_rendered, "hail")


def test_a_move_that_was_cut_short_runs_again_but_never_over_later_edits(
    half_rendered, reopen, postgres, tmp_path
):
    def cut_short():
        (tmp_path / "cueline.toml").mkdir()
        with pytest.raises(IsADirectoryError):
            move_workspace(half_rendered, target := postgres.new_database(), None)
        (tmp_path / "cueline.toml").rmdir()
        return target

    used, unused = cut_short(), cut_short()
    add_notes(reopen(database=used), "sleet")
    add_notes(half_rendered, "hail")
    with pytest.raises(Conflict, match="already holds documents"):
        move_workspace(half_rendered, used, None)
    moved = move_workspace(half_rendered, unused, None)
    assert moved.left == [f"the database at {tmp_path}/.cueline/cueline.db"]
    assert reopen().document("doc").item("hail")


def test_a_move_keeps_the_environments_password_out_of_the_config(reopen, postgres, tmp_path):
    url = postgres.new_database().replace("cueline@", "cueline:secret@")
    move_workspace(reopen(database=url), url, "pictures")
    assert (tmp_path / "cueline.toml").read_text() == 'media = "pictures"\n'


def test_the_command_moves_only_what_it_is_told_to(tmp_path, postgres):
    cluster = Cluster(tmp_path)
    (tmp_path / "play.fountain").write_text("INT. HALL - DAY\n\nRain.\n")
    cluster.run("home", "import", tmp_path / "play.fountain")
    for step in (["--database", postgres.new_database()], ["--media", "pictures"]):
        done = cluster.run("home", "move", *step)
        assert "verified" in done.stdout, done.stderr
    config = (cluster.host("home") / "cueline.toml").read_text()
    assert "postgresql://" in config and '"pictures"' in config
    assert json.loads(cluster.run("home", "show", "--json").stdout)[0]["name"] == "play"


def test_a_move_names_the_tables_that_it_leaves_behind(reopen, postgres):
    with (workspace := reopen()).sql.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE orders (card TEXT)")
    (left,) = move_workspace(workspace, postgres.new_database(), None).left
    assert "keep it" in left and left.endswith(": orders")
