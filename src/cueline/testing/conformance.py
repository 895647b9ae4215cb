"""What every engine must do, as tests for pytest to collect."""

import io
import json
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from cueline.core.documents.kinds import DocumentKind, ItemKind, Slot
from cueline.core.renders.recipes import Offer, Recipe
from cueline.engines.base import Engine
from cueline.engines.capabilities import IMAGE_TO_IMAGE, MEDIA_OF
from cueline.engines.faults import EngineFault, Rejected, Stopped
from cueline.engines.job import Job, Progress
from cueline.media.intake import keep
from cueline.store.connect import open_files
from cueline.store.files import Files, Media
from cueline.worker.runner import Runner
from cueline.workspace import Workspace

AWKWARD_TEXT = 'Zoë said "50% off" & left <b>{now}</b>;\n$seed \\ #1 isn’t [it].'


class EngineConformance:
    """Subclass it as `TestSomething`, with an `engine` fixture that gives a working engine.

    The engine must declare a `sample`, from which each test makes its recipes.
    """

    def test_its_offer_can_be_kept_in_a_document(self, engine: Engine) -> None:
        for offer in (engine.offer(), _probed(Runner(engine))):
            kept = json.dumps(asdict(offer))
            assert not engine.api_key or engine.api_key not in kept, "its offer holds its key"
            assert not isinstance(offer.models, str), "models is a list of names"

    def test_a_worker_makes_a_take_with_it(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            slots = {"take": Slot(lambda _item: trial.recipe)}
        kind = DocumentKind("trial", [ItemKind("sample", slots=slots)])
        with Workspace(tmp_path, engines={"tried": engine}, builtins=False) as workspace:
            with workspace.edit("trial", kind) as editor:
                slot = editor.render(editor.add("sample", {}).id, "take")
            with workspace.worker():
                workspace.wait(slot, engine.load_seconds + engine.silence_seconds)
            assert workspace.status(slot).attempts == 0, "it failed before it succeeded"
            assert not workspace.check(deep=True)

    def test_it_takes_any_text_as_text(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            params = trial.recipe.params
            worded = {name: AWKWARD_TEXT for name in ("text", "prompt") if name in params}
            trial.render(Job(replace(trial.recipe, params={**params, **worded})))

    def test_it_leaves_its_recipe_and_inputs_alone(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            before = trial.fingerprint()
            trial.render()
            assert trial.fingerprint() == before, "it changed its recipe or an input's file"

    def test_its_progress_is_a_fraction(self, engine: Engine, tmp_path: Path) -> None:
        heard: list[Progress] = []
        with _trial(engine, tmp_path) as trial:
            trial.render(Job(trial.recipe, report=heard.append))
        fractions = [each.fraction for each in heard if each.fraction is not None]
        assert all(0 <= each <= 1 for each in fractions), f"it reported {fractions}"

    def test_a_stop_is_no_failure(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            trial.render()
            for delay in (0, 0.01, 0.1):
                job = Job(trial.recipe)
                stopper = threading.Timer(delay, job.stop)
                stopper.start()
                with suppress(Stopped):
                    trial.render(job)
                stopper.join()
            trial.render()

    def test_it_renders_again_after_an_unload(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            trial.render()
            engine.on_demand(False)
            trial.runner.unload()
            engine.on_demand(True)
            trial.render()

    def test_it_renders_again_after_a_reload(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            trial.render()
            trial.runner.close(unload=True)
        with _trial(engine, tmp_path) as trial:
            trial.render()

    def test_it_renders_as_many_at_once_as_it_says(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial, ThreadPoolExecutor(engine.concurrency) as threads:
            jobs = [Job(replace(trial.recipe, seed=seed)) for seed in range(engine.concurrency + 1)]
            list(threads.map(trial.render, jobs))

    def test_it_does_what_it_offers(self, engine: Engine, tmp_path: Path) -> None:
        with _trial(engine, tmp_path) as trial:
            recipe, offer = trial.recipe, _probed(trial.runner)
            assert recipe.model in offer.models, "it offers no model"
            if IMAGE_TO_IMAGE in offer.features:
                inputs = {"image": trial.files.put(_picture())}
                trial.render(Job(replace(recipe, inputs=inputs, features=(IMAGE_TO_IMAGE,))))
            if offer.voices:
                try:
                    trial.render(Job(replace(recipe, voice="no-such-voice")))
                except Rejected:
                    return
                raise AssertionError("it spoke in a voice that it does not have")


@dataclass(frozen=True)
class _EngineTrial:
    runner: Runner
    files: Files
    recipe: Recipe

    def render(self, job: Job | None = None) -> Media:
        """Raises unless the output decodes as what the capability makes."""
        job = job or Job(self.recipe)
        job.inputs = {name: self.files.path(sha) for name, sha in job.recipe.inputs.items()}
        self.runner.load(job)
        return keep(self.files, self.runner.render(job), MEDIA_OF.get(job.recipe.capability))

    def fingerprint(self) -> tuple[str, list[bytes]]:
        inputs = [self.files.path(sha).read_bytes() for sha in self.recipe.inputs.values()]
        return json.dumps(self.recipe.to_json()), inputs


@contextmanager
def _trial(engine: Engine, folder: Path) -> Iterator[_EngineTrial]:
    runner, files = Runner(engine), open_files(folder, None)
    recipe = runner.sample(_probed(runner), files)
    assert recipe, "it declares no sample"
    try:
        yield _EngineTrial(runner, files, recipe)
    finally:
        runner.close(unload=False)


def _probed(runner: Runner) -> Offer:
    if isinstance(answer := runner.probe(), EngineFault):
        raise answer
    return answer or runner.engine.offer()


def _picture() -> bytes:
    from PIL import Image

    output = io.BytesIO()
    Image.linear_gradient("L").convert("RGB").save(output, "PNG")
    return output.getvalue()
