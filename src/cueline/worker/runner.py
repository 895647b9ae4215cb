"""Calls one engine, here or in its child process, and knows which model it holds."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import orjson

from cueline.core.renders.recipes import Offer, Recipe
from cueline.engines.base import Engine
from cueline.engines.capabilities import SpeechEngine
from cueline.engines.faults import EngineFault, Failed, Lost, NeedsOperator, Unavailable, Unloaded
from cueline.engines.job import Job
from cueline.engines.speech_check import check_speech
from cueline.store.files import Files
from cueline.worker.causes import plain_fault, shown_fault

if TYPE_CHECKING:
    from cueline.worker.isolation import Child, Children

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.last_rendered: Recipe | None = None
        self._model: str | None = None
        # A server may load a model of its own accord, whenever it starts.
        self._may_hold_model = not engine.isolated
        self._child: Child | Children | None = None
        self._changing = threading.Lock()

    @property
    def loaded(self) -> str | None:
        return None if self._child and self._child.end else self._model

    @property
    def has_to_load(self) -> bool:
        return self.engine.isolated or type(self.engine).load is not Engine.load

    def probe(self) -> Offer | EngineFault | None:
        engine = self.engine
        try:
            _ = engine.api_key
            return _checked(engine.probe())
        except Exception as error:
            self._may_hold_model = not engine.isolated
            fault = shown_fault(error, engine)
            kind = NeedsOperator if isinstance(fault, NeedsOperator) else Unavailable
            return kind(fault.cause, fault.retry_after)

    def load(self, job: Job) -> None:
        """Whatever goes wrong in a load, short of a refusal, is not the render's fault."""
        with self._changing:
            if self.loaded == job.recipe.model:
                return
            job.check()
            if self.engine.isolated:
                self._restart_child()
            try:
                self._model = None
                self._child.call("load", job) if self._child else self.engine.load(job)
            except Exception as error:
                self._unload()
                fault = plain_fault(error)
                if isinstance(fault, Failed | Lost):
                    kind = NeedsOperator if isinstance(fault, Failed) else Unavailable
                    raise kind(f"cannot load {job.recipe.model}: {fault}") from error
                raise
            self._model = job.recipe.model

    def render(self, job: Job) -> bytes | str:
        job.check()
        child = self._child
        if self.engine.isolated and child is None:
            raise Unavailable("its process was restarted")
        try:
            output = child.call("render", job) if child else self.engine.render(job)
        except Unloaded:
            self._model = None
            raise
        # Some servers answer an interruption with half a picture.
        job.check()
        if not isinstance(output, bytes | str):
            raise Failed(f"the engine returned {type(output).__name__}, not bytes or text")
        if isinstance(self.engine, SpeechEngine) and isinstance(output, bytes):
            check_speech(output, job.params.get("text", ""), job.recipe)
            if effects := job.params.get("effects"):
                # The codecs are slow to import.
                from cueline.media.voice_effects import treated

                return treated(output, effects)
        return output

    def sample(self, offer: Offer, files: Files) -> Recipe | None:
        """A recipe that is known to be good."""
        if not (sample := self.engine.sample()):
            return self.last_rendered
        return Recipe(
            self.engine.capability,
            sample.params,
            {name: files.put(data) for name, data in sample.inputs.items()},
            model=self.loaded or next(iter(offer.models), None),
            voice=next(iter(offer.voices or ()), None),
            options=offer.options,
        )

    def unload(self, unless: Callable[[], object] = bool) -> None:
        with self._changing:
            if self._model is not None and not unless():
                self._unload()

    def make_way(self) -> None:
        """Free the device for another engine."""
        with self._changing:
            if self._model is not None or self._may_hold_model:
                self._unload()

    def kill(self) -> None:
        if child := self._child:
            child.kill()

    def close(self, *, unload: bool) -> None:
        self.kill()
        if unload and self._model is not None:
            self._unload()
        self.quietly(self.engine.close)

    def quietly(self, hook: Callable[[], None]) -> None:
        try:
            hook()
        except Exception as error:
            log.warning("An engine's hook failed: %s", shown_fault(error, self.engine))

    def _restart_child(self) -> None:
        # Cloudpickle is slow to import, and an unchanged document starts no engine.
        from cueline.worker.isolation import Child, Children

        self.kill()
        try:
            self._child = (Children if self.engine.process_each else Child)(self.engine)
        except Exception as error:
            raise NeedsOperator(f"cannot start its process: {plain_fault(error)}") from error

    def _unload(self) -> None:
        self._model, self._may_hold_model = None, False
        if self.engine.isolated:
            self.kill()
        else:
            self.quietly(self.engine.unload)


def _checked(answer: object) -> Offer | None:
    if not (answer is None or isinstance(answer, Offer)):
        raise NeedsOperator(f"its probe returned {type(answer).__name__}, not an Offer or None")
    try:
        orjson.dumps(answer)
    except TypeError as error:
        raise NeedsOperator(f"its offer cannot be stored: {error}") from None
    return answer
