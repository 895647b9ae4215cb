from benchmarks.figures import seconds
from cueline import DocumentKind, Engine, Field, ItemKind, Recipe, Slot, Workspace


class Echo(Engine):
    capability = "text"

    def render(self, job):
        return job.params["text"]


def echo(item):
    return Recipe("text", {"text": item["text"]}, model="default")


JOBS = DocumentKind("jobs", [ItemKind("job", {"text": Field(str)}, {"echo": Slot(echo)})])


def open_jobs(folder, database, engine, media=None):
    engines = {"echo": engine} if engine else {}
    return Workspace(
        folder, database=database, media=media, kinds=[JOBS], engines=engines, builtins=False
    )


def ask(workspace, texts):
    with workspace.edit("jobs", JOBS) as editor:
        return [editor.render(editor.add("job", {"text": text}).id, "echo") for text in texts]


def measure(folder, database, jobs, concurrency):
    with open_jobs(folder, database, Echo(concurrency=concurrency)) as workspace:
        slots = []
        asking = seconds(lambda: slots.extend(ask(workspace, map(str, range(jobs)))))
        with workspace.worker():
            # As with the peers, reading the results back is not timed.
            draining = seconds(lambda: workspace.wait_all(slots[-2 * concurrency :]))
            assert not workspace.renders(unfinished=True)
        assert [take.text for take in workspace.wait_all(slots)] == list(map(str, range(jobs)))
        return asking, draining
