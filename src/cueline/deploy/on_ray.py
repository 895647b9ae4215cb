"""Places ordinary workers on a Ray cluster. Ray restarts them; all state stays in the store."""

import logging
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray

from cueline.config import CONFIG_NAME
from cueline.deploy.worker_service import open_when_ready
from cueline.errors import ConfigError
from cueline.workspace import Workspace

MAX_SHIPPED_BYTES = 8 * 1024**2


@dataclass(frozen=True, slots=True)
class NodeSetup:
    """What a node needs to open the workspace: it may not have the folder."""

    files: Mapping[Path, bytes]
    environment: Mapping[str, str]

    @classmethod
    def of(cls, workspace: Workspace) -> "NodeSetup":
        if workspace.sql.dialect.name != "postgresql":
            raise ConfigError("Workers on Ray need PostgreSQL. See `cueline move`.")
        engines = [member.engine for member in workspace.roster().values()]
        named = [each for engine in engines for each in vars(engine).values()]
        paths = [workspace.folder / CONFIG_NAME, *(p for p in named if isinstance(p, Path))]
        keys = {engine.api_key_env for engine in engines}
        return cls(
            {
                path.relative_to(workspace.folder): path.read_bytes()
                for path in paths
                if path.is_relative_to(workspace.folder) and path.is_file()
                if path.stat().st_size <= MAX_SHIPPED_BYTES
            },
            {
                **{
                    k: v for k, v in os.environ.items() if k in keys or k.startswith(("AWS_", "PG"))
                },
                "CUELINE_DATABASE": workspace.sql.url.render_as_string(hide_password=False),
                "CUELINE_MEDIA": workspace.store.files.location,
            },
        )


class Replica:
    def __init__(self, setup: NodeSetup) -> None:
        os.environ.update(setup.environment)
        self._folder = tempfile.TemporaryDirectory(prefix="cueline-")
        for name, content in setup.files.items():
            (path := self._folder.name / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._worker = open_when_ready(Path(self._folder.name)).worker()

    def run(self) -> None:
        self._worker.run()

    def stop(self, drain_seconds: float) -> None:
        self._worker.stop(drain_seconds)


class Replicas:
    """Several workers, which are started and stopped like a single one."""

    def __init__(self, actors: Sequence[Any]) -> None:
        self._actors = actors
        self._stops: list[float] = []

    def run(self) -> None:
        running = {actor.run.remote(): actor for actor in self._actors}
        answers: dict[Any, Any] = {}
        while running:
            ended, _ = ray.wait(list(running), timeout=0.25)
            for call in ended:
                del running[call]
                if not answers:
                    _raise_failure(call)
            if self._stops:
                seconds = self._stops.pop()
                answers = {actor.stop.remote(seconds): actor for actor in running.values()}
                # One that the cluster has had no room for will never answer.
                _, silent = ray.wait(list(answers), num_returns=len(answers), timeout=5)
                for call in silent:
                    ray.kill(answers[call])

    def stop(self, drain_seconds: float = 0) -> None:
        self._stops.append(drain_seconds)


@contextmanager
def replicas(workspace: Workspace, address: str, count: int, gpus: float) -> Iterator[Replicas]:
    setup = NodeSetup.of(workspace)
    try:
        ray.init(address=address, logging_level=logging.WARNING)
    except (ConnectionError, ValueError) as error:
        raise ConfigError(f"Cannot reach a Ray cluster at {address}: {error}") from None
    try:
        restarted = {"max_restarts": -1, "max_task_retries": -1}
        actor = ray.remote(
            num_gpus=gpus, max_concurrency=2, scheduling_strategy="SPREAD", **restarted
        )(Replica)
        yield Replicas([actor.remote(setup) for _ in range(count)])
    finally:
        ray.shutdown()


def _raise_failure(call: Any) -> None:
    try:
        ray.get(call)
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise ConfigError(f"A worker on Ray cannot run: {cause}") from None
