import json
from contextlib import contextmanager
from itertools import islice

import pytest
from support.pilot import DOOR, RAIN, import_script

from cueline.core.events import prune_events


@contextmanager
def following(api, resume=None, **query):
    """Each message as its id and its data."""

    def messages(lines):
        event_id = None
        for line in lines:
            if line.startswith("id: "):
                event_id = int(line[4:])
            elif line.startswith("data: "):
                yield event_id, json.loads(line[6:])

    headers = {} if resume is None else {"Last-Event-ID": str(resume)}
    with api.stream("GET", "/events", params=query, headers=headers) as response:
        yield messages(response.iter_lines())


def retype(workspace, item=DOOR, name="pilot"):
    with workspace.edit(name) as editor:
        editor.change(item, {"notes": editor.item(item)["notes"] + "x"})


@pytest.mark.parametrize("database", [None, "postgresql"])
def test_a_stream_resumes_with_no_gap_however_long_the_break(api, workspace):
    with following(api) as messages:
        last, greeting = next(messages)
    with workspace.write() as write:
        for number in range(2500):
            write.events.record("counted", number=number)
    with following(api, resume=last, after=0) as messages:
        _, *missed = (data for _, data in islice(messages, 2501))
        retype(workspace)
        _, live = next(messages)
    assert greeting == {"type": "open"}
    assert [data["number"] for data in missed] == list(range(2500))
    assert (live["type"], live["document"], live["items"]) == ("edited", "pilot", [DOOR])


@pytest.mark.parametrize("resume", [1, 10**30])
def test_a_pruned_or_unknown_id_gets_a_reset_and_then_goes_on(api, workspace, resume):
    for _ in range(3):
        retype(workspace)
    with workspace.write() as write:
        prune_events(write.transaction, keep=1)
    with following(api, resume) as messages:
        newest, first = next(messages)
        retype(workspace)
        assert (first, next(messages)[0]) == ({"type": "reset"}, newest + 1)


def test_a_stream_for_one_document_leaves_out_the_others(api, workspace):
    import_script(workspace, name="other")
    with following(api, document="pilot") as messages:
        next(messages)
        retype(workspace, name="other")
        retype(workspace, RAIN)
        assert next(messages)[1]["items"] == [RAIN]
