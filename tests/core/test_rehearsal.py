from support.notes import add_notes
from support.pilot import picture


def test_a_rehearsal_reads_its_own_writes_and_keeps_none(workspace):
    add_notes(workspace, "a", ask=None)
    with workspace.rehearsal() as rehearsed:
        add_notes(rehearsed, "b", name="other")
        media = rehearsed.keep(picture())
        with rehearsed.edit("doc") as editor:
            editor.upload("a", "picture", media)
        assert rehearsed.names() == ["doc", "other"]
        assert rehearsed.path(rehearsed.document("doc").item("a").take("picture")).is_file()
    assert (workspace.names(), workspace.renders()) == (["doc"], [])
    assert list(workspace.store.files.listing()) == []
